// Replaces the C library functions whose results would depend on the host. The file is C so that
// the definitions match the host's declarations, regardless of their exception specifications.
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <oledsnake/wiring.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "libc.h"

#undef putchar
#undef snprintf
#undef sprintf
#undef vsnprintf
#undef vsprintf

enum { kMicrosecondsPerSecond = 1000000 };

// Returns the formatted text, which the caller frees. %ld and the like convert 32 bits, as on the chip.
static char *format_text(const char *format, va_list arguments, int *length) {
  char narrowed[strlen(format) + 1];
  char *out = narrowed;
  while (*format) {
    const char character = *format++;
    *out++ = character;
    if (character != '%') continue;
    while (*format && strchr("-+ #0123456789.*", *format)) *out++ = *format++;
    if (format[0] == 'l' && format[1] && strchr("diouxX", format[1])) format++;
    if (*format) *out++ = *format++;
  }
  *out = '\0';
  char *text;
  *length = vasprintf(&text, narrowed, arguments);
  if (*length < 0) abort();
  return text;
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
  int length;
  char *text = format_text(format, arguments, &length);
  if (size > 0) {
    const size_t count = (size_t)length < size ? (size_t)length : size - 1;
    memcpy(buffer, text, count);
    buffer[count] = '\0';
  }
  free(text);
  return length;
}

int vsprintf(char *buffer, const char *format, va_list arguments) { return vsnprintf(buffer, SIZE_MAX / 2, format, arguments); }

int vprintf(const char *format, va_list arguments) {
  int length;
  char *text = format_text(format, arguments, &length);
  oledsnake_write_serial(text, length);
  free(text);
  return length;
}

#define RETURN_WITH_ARGUMENTS(call) \
  va_list arguments;                \
  va_start(arguments, format);      \
  const int length = call;          \
  va_end(arguments);                \
  return length

int snprintf(char *buffer, size_t size, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsnprintf(buffer, size, format, arguments)); }

int sprintf(char *buffer, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsprintf(buffer, format, arguments)); }

int printf(const char *format, ...) { RETURN_WITH_ARGUMENTS(vprintf(format, arguments)); }

int putchar(int character) {
  const char byte = (char)character;
  oledsnake_write_serial(&byte, 1);
  return character;
}

int puts(const char *text) {
  oledsnake_write_serial(text, strlen(text));
  return putchar('\n');
}

// Returns the next value of a SplitMix64 sequence.
static uint32_t generate_random(uint64_t *state) {
  uint64_t value = *state += 0x9E3779B97F4A7C15u;
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
  value = (value ^ value >> 27) * 0x94D049BB133111EBu;
  return (uint32_t)((value ^ value >> 31) >> 32);
}

static uint64_t seeded_state = 1;

uint32_t esp_random(void) {
  static uint64_t state;
  return generate_random(&state);
}

int rand(void) { return (int)(generate_random(&seeded_state) >> 1); }

long random(void) { return rand(); }

void srand(unsigned seed) { seeded_state = seed; }

void srandom(unsigned seed) { seeded_state = seed; }

int gettimeofday(struct timeval *now, void *zone) {
  (void)zone;
  const int64_t microseconds = oledsnake_get_unix_microseconds();
  now->tv_sec = microseconds / kMicrosecondsPerSecond;
  now->tv_usec = microseconds % kMicrosecondsPerSecond;
  return 0;
}

int settimeofday(const struct timeval *now, const struct timezone *zone) {
  (void)zone;
  if (now) oledsnake_set_unix_microseconds((int64_t)now->tv_sec * kMicrosecondsPerSecond + now->tv_usec);
  return 0;
}

time_t time(time_t *result) {
  const time_t seconds = oledsnake_get_unix_microseconds() / kMicrosecondsPerSecond;
  if (result) *result = seconds;
  return seconds;
}

int clock_gettime(clockid_t id, struct timespec *now) {
  const int64_t microseconds = id == CLOCK_REALTIME ? oledsnake_get_unix_microseconds() : (int64_t)micros();
  now->tv_sec = microseconds / kMicrosecondsPerSecond;
  now->tv_nsec = microseconds % kMicrosecondsPerSecond * 1000;
  return 0;
}

int timespec_get(struct timespec *now, int base) {
  clock_gettime(CLOCK_REALTIME, now);
  return base;
}

clock_t clock(void) { return (clock_t)((int64_t)micros() * CLOCKS_PER_SEC / kMicrosecondsPerSecond); }

unsigned sleep(unsigned seconds) {
  delay(seconds * 1000UL);
  return 0;
}

int usleep(useconds_t microseconds) {
  delayMicroseconds(microseconds);
  return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *remainder) {
  (void)remainder;
  sleep((unsigned)duration->tv_sec);
  return usleep((useconds_t)(duration->tv_nsec / 1000));
}

// A reused block would otherwise contain the allocator's pointers, which differ between runs.
void *malloc(size_t size) { return calloc(1, size); }

void exit(int status) {
  (void)status;
  abort();
}

// An exit status of 0 would end the run without a failure. The runtime itself calls _Exit.
void _exit(int status) { exit(status); }
