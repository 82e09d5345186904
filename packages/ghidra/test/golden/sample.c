/* Input of the golden tests. RELEASE is 1 or 2. With FREESTANDING it is a raw image for a Cortex-M. */
#define NOINLINE __attribute__((noipa))

#ifdef FREESTANDING
NOINLINE int puts(const char *text) {
  while (*text) *(volatile char *)0x40004404 = *text++;
  return 0;
}
#else
#include <stdio.h>
#endif

#if RELEASE == 2
int bonus = 7;
NOINLINE int add_bonus(int score) { return score * 13 + bonus; }
#else
NOINLINE int get_legacy_score(int score) { return (score ^ 0x5a5a) - (score >> 3); }
#endif

int credits = 3, level, scores[16];
const unsigned char weights[8] = {3, 1, 4, 1, 5, 9, 2, 5 + RELEASE};

NOINLINE int get_credits(void) { return credits; }
NOINLINE int get_level(void) { return level; }
NOINLINE int get_weight(int index) { return weights[index & 7]; }
NOINLINE int exceeds_limit(int count) { return count * credits > 100 * RELEASE; }
NOINLINE int print_banner(int count) { return puts(RELEASE == 1 ? "insert coin" : "insert token") + count; }
NOINLINE int read_counter(void) { return (RELEASE == 1 ? get_credits() : get_level()) * 11 + 1; }
NOINLINE float scale_score(float score) { return score * (0.37f + RELEASE); }

NOINLINE unsigned compute_crc(const unsigned char *bytes, int length) {
  unsigned crc = 0xffff;
  while (length--) {
    crc ^= *bytes++;
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xa001 : crc >> 1;
  }
  return crc;
}

NOINLINE int run_command(int command, int argument) {
#if RELEASE == 2
  if (argument > 15) return puts("argument too large");
#endif
  switch (command) {
    case 0: return scores[argument] += get_weight(argument);
    case 1: return level = argument * 3;
    case 2: return print_banner(argument) + 2;
    case 3: return credits -= exceeds_limit(argument);
    case 4: return compute_crc(weights, argument) & 0xff;
    case 5: return read_counter() - argument;
    default: return -1;
  }
}

int (*const handlers[])(int) = {get_weight, exceeds_limit, print_banner};

int main(int count, char **arguments) {
#if RELEASE == 2
  count = add_bonus(count);
#else
  count = get_legacy_score(count);
#endif
  return run_command(count, level) + handlers[count & 1](count) + (int)scale_score(count);
}
