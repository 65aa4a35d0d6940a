/** PTX, cubin and fatbin containers. */
module dev.kiln.object.nvidia {}
