// What few files need. A file that fails without this is compiled again with it.
#pragma once

#include "../cuda_api.h"
#include "../hip_api.h"
#include "rounding.h"
#include "functions.h"
#include "threads.h"
#ifdef __KILN_UNKNOWN_NAMES__
#include "../unknown-names.h"
#endif
