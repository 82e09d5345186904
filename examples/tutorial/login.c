#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static int is_locked_out(int attempt_count) {
  if (attempt_count <= MAX_ATTEMPTS) return 0;
  fprintf(stderr, "Locked out after %d attempts\n", attempt_count);
  return 1;
}

int main(int argc, char **argv) {
  if (argc != 2 || is_locked_out(atoi(argv[1]))) return EXIT_FAILURE;
  puts("Password:");
  return EXIT_SUCCESS;
}
