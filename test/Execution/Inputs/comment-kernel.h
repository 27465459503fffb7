/*gpufun*/
int square(int value) { return value * value; }

/*gpukern*/
void squares(int n, /*gpuglmem*/ int * /*restrict*/ values) {
  //vectorize_over k n
    values[k] = square(k + 1);
  //end_vectorize
}
