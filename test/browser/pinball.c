/* Test program for a fictional pinball machine. RELEASE >= 2 changes only award_jackpot. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_IPA __attribute__((noipa))

int ball = 1, balls_in_play = 1, multiplier = 1, ramps_made, tilt_warnings, extra_balls;
long score, high_score = 25000000;

NO_IPA void show_message(const char *text) { printf("[display] %s\n", text); }
NO_IPA void play_sound(const char *name) { printf("[sound] %s.wav\n", name); }
NO_IPA void flash_lamp(int lamp, int times) { printf("[lamp %d] x%d\n", lamp, times); }
NO_IPA void fire_coil(int coil, int pulse_ms) { printf("[coil %d] %d ms\n", coil, pulse_ms); }
NO_IPA void add_score(long points) { score += points * multiplier; }

NO_IPA void award_extra_ball(void) {
  extra_balls++;
  show_message("EXTRA BALL");
  fire_coil(9, 40);
}

NO_IPA int award_jackpot(int shot) {
  if (tilt_warnings > 2) {
    show_message("TILT");
    return 0;
  }
  if (balls_in_play < 2) {
    flash_lamp(shot, 1);
    add_score(5000);
    return 0;
  }
  int value = 250000 + ramps_made * (RELEASE < 2 ? 10000 : 25000);
  if (shot == 4) {
    value *= balls_in_play;
    show_message("SUPER JACKPOT");
    play_sound(RELEASE < 2 ? "jackpot" : "super_jackpot");
#if RELEASE >= 2
    if (ramps_made > 9) award_extra_ball();
#endif
  } else {
    show_message("JACKPOT");
  }
  flash_lamp(shot, 6);
  fire_coil(3, 25);
  add_score(value);
  if (score > high_score) {
    high_score = score;
    show_message("NEW HIGH SCORE");
  }
  return value;
}

NO_IPA void start_multiball(void) {
  show_message("MULTIBALL <img src=x onerror=alert(1)>");
  for (; balls_in_play < 3; balls_in_play++) fire_coil(1, 30);
}

NO_IPA void drain_ball(void) {
  if (balls_in_play > 1) balls_in_play--;
  else if (extra_balls > 0) extra_balls--;
  else ball++;
  tilt_warnings = 0;
}

NO_IPA void handle_switch(const char *name) {
  if (strcmp(name, "ramp") == 0) ramps_made++;
  else if (strcmp(name, "lock") == 0) start_multiball();
  else if (strcmp(name, "tilt") == 0) tilt_warnings++;
  else if (strcmp(name, "drain") == 0) drain_ball();
  else award_jackpot(atoi(name));
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc && ball <= 3; i++) handle_switch(argv[i]);
  return printf("Game over: %ld\n", score) < 0;
}
