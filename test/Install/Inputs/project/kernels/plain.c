#ifdef __OFFLOADCC__
#error This file is for the C compiler.
#endif

int count(void) { return 3; }
