/* The bytes in which each thread keeps the frames of recursive calls. */
#ifndef OFFLOADCC_OPENCL_STACK
#define OFFLOADCC_OPENCL_STACK 16384
#endif
