// The ways to reach memory that is not the thread's. The class Case explains the comments. in[i] is i.

__device__ int table[8], neighbour[8];
__constant__ int settings[4];
struct Span { int *data; __device__ int &operator[](int i) { return data[i]; } };
struct Padded { char tag; double value; };

// Recursion keeps these from being inlined, so they do not know where their pointers come from.
__device__ int sum(const int *values, int count) {
  return count == 0 ? 0 : sum(values + 1, count - 1) + *values;
}
__device__ int nested(int depth, int *outer) {
  int own[2] = {depth, outer[1]};
  return depth == 0 ? own[1] : nested(depth - 1, own) + own[0];
}
__device__ int twice(int x) { return 2 * x; }
__device__ int thrice(int x) { return 3 * x; }

// INVALID_ACCESS: null pointer | 0x8
__global__ void null(int *in, int *out) {
  int *none = nullptr;
  none[2] = 1; // here
}

// INVALID_ACCESS: wild pointer | 0x7000000000
__global__ void wild(int *in, int *out) {
  out[0] = *(int *) (0x7000000000 + in[0]); // here
}

// INVALID_ACCESS: byte -4 of the buffer of parameter 0
__global__ void unusedRead(int *in, int *out) {
  int unused = in[(int) threadIdx.x - 1]; // here
}

// INVALID_ACCESS: of the buffer of parameter 0
__global__ void intoAnotherBuffer(int *in, int *out) {
  Span span{in};
  int value = span[out - in]; // here
}

// INVALID_ACCESS: writes 1028 bytes
__global__ void setTooMuch(int *in, int *out) {
  memset(out, 0, 1027 + in[1]); // here
}

// INVALID_ACCESS: reads 18446744073709551615 bytes
__global__ void copyMinusOne(int *in, int *out) {
  memcpy(out, in, -in[1]); // here
}

// INVALID_ACCESS: byte 1024 of the buffer of parameter 1
__global__ void atomicPastTheEnd(int *in, int *out) {
  atomicInc((unsigned *) out + 256, 9); // here
}

// INVALID_ACCESS: byte 1024 of the buffer of parameter 1
__global__ void resultOfSincos(int *in, int *out) {
  float sine;
  sincosf(1, &sine, (float *) out + 256); // here
}

// INVALID_ACCESS: byte 512 of the shared array first, which has 512 bytes
__global__ void intoNextSharedArray(int *in, int *out) {
  __shared__ int first[128], second[128];
  second[threadIdx.x] = 0;
  first[threadIdx.x + 1] = 1; // here
}

// INVALID_ACCESS: byte 32 of the global variable table
__global__ void intoNextGlobal(int *in, int *out) {
  out[0] = neighbour[0] + table[in[8]]; // here
}

// INVALID_ACCESS: byte 16 of a local variable, which has 16 bytes
__global__ void intoNextLocal(int *in, int *out) {
  int first[4] = {}, second[4] = {};
  first[in[4]] = 1; // here
  out[0] = second[in[0]];
}

// INVALID_ACCESS: byte 16 of a local variable
__global__ void constantIndexOfLocal(int *in, int *out) {
  int values[4] = {}, *end = values + 4;
  *end = __shfl_sync(~0u, 1, 0); // here
}

// INVALID_ACCESS: accesses.cu:10 | byte 12 of a local variable
__global__ void localInAnotherFunction(int *in, int *out) {
  int values[3] = {1, 2, 3};
  out[0] = sum(values, in[4]);
}

// INVALID_ACCESS: thread (1, 0, 0) | reads 4 bytes
__global__ void localOfAnotherThread(int *in, int *out) {
  __shared__ int *address;
  int own = 1;
  if (threadIdx.x == 0) address = &own;
  __syncthreads();
  out[threadIdx.x] = *address; // here
}

// INVALID_ACCESS: to a constant | the constant settings
__global__ void storeToConstant(int *in, int *out) {
  settings[in[1]] = 1; // here
}

// INVALID_ACCESS: to a constant
__global__ void storeToString(int *in, int *out) {
  const_cast<char *>("text")[in[1]] = 'a'; // here
}

// INVALID_ACCESS: after free
__global__ void useAfterFree(int *in, int *out) {
  int *memory = (int *) malloc(8);
  free(memory);
  memory[1] = 0; // here
}

// INVALID_ACCESS: already freed
__global__ void freeTwice(int *in, int *out) {
  void *memory = malloc(8);
  free(memory);
  free(memory); // here
}

// INVALID_ACCESS: malloc did not return
__global__ void freeBuffer(int *in, int *out) {
  free(in); // here
}

// INVALID_ACCESS: null pointer | 0x1
__global__ void printWildString(int *in, int *out) {
  printf("%s", (char *) (size_t) in[1]); // here
}

// INVALID_ACCESS: where no function is
__global__ void callData(int *in, int *out) {
  out[0] = ((int (*)(int)) in)(1); // here
}

// UNINITIALIZED_READ: byte 1 of the shared array word
__global__ void partOfAWord(int *in, int *out) {
  __shared__ int word;
  if (threadIdx.x == 0) *(char *) &word = 1;
  __syncthreads();
  out[threadIdx.x] = word; // here
}

// UNINITIALIZED_READ: of block (1, 0, 0)
__global__ void leftByAnotherBlock(int *in, int *out) {
  __shared__ int value;
  if (blockIdx.x == 0 && threadIdx.x == 0) value = 1;
  __syncthreads();
  out[blockIdx.x * 128 + threadIdx.x] = value; // here
}

// correct
__global__ void assignParts(int *in, int *out) {
  struct Bits { unsigned low : 3, high : 5; };
  __shared__ Bits bits[128];
  typedef int Pair __attribute__((ext_vector_type(2)));
  __shared__ Pair pairs[128];
  int t = threadIdx.x;
  bits[t].low = 0, bits[t].high = t;
  pairs[t].x = 1, pairs[t].y = 2;
  out[blockIdx.x * 128 + t] = bits[t].high + pairs[t].y;
}

// correct
__global__ void everyKindOfMemory(int *in, int *out) {
  __shared__ Padded padded;
  __shared__ int staged[128];
  int t = threadIdx.x, values[3] = {1, 2, 3};
  if (t == 0) padded.tag = 1, padded.value = 2;
  staged[t] = t;
  __syncthreads();
  Padded copy = padded;
  int *memory = (int *) malloc(8), *end = in + 256, *fromOne = in - 1;
  memory[0] = memory[1] = end[-1] + fromOne[1];
  int (*scale)(int) = t % 2 ? twice : thrice;
  memcpy(nullptr, nullptr, in[0]);
  out[blockIdx.x * 128 + t] = sum(values, 3) + sum(staged, 4) + sum(table, 8) + sum(memory, 2) + nested(3, values)
      + scale(copy.tag) + settings[t % 4] + (t > 1000 ? in[t + 1000] : 0);
  free(memory);
}
