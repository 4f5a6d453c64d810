// The Arduino API of the ESP32, ESP8266 and Pico cores, for a host build.
#pragma once
#define Arduino_h

// Omits libstdc++'s special functions, such as std::legendre, whose templates g++ would instantiate for every file.
#define _GLIBCXX_BITS_SPECFUN_H

#include "oledsnake/host_time.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#if __has_include("binary.h")  // the builder generates it
#include "binary.h"
#endif
#include "oledsnake/wiring.h"
#include "pgmspace.h"
#include "pins_arduino.h"
#include "stdlib_noniso.h"

typedef uint8_t byte;
typedef bool boolean;
typedef unsigned int word;

#define PI 3.1415926535897932384626433832795
#define HALF_PI (PI / 2)
#define TWO_PI (PI * 2)
#define DEG_TO_RAD (PI / 180)
#define RAD_TO_DEG (180 / PI)
#define EULER 2.718281828459045235360287471352

#define constrain(value, low, high) ((value) < (low) ? (low) : (value) > (high) ? (high) : (value))
#define radians(angle) ((angle) * DEG_TO_RAD)
#define degrees(angle) ((angle) * RAD_TO_DEG)
#define sq(value) ((value) * (value))
#define _min(a, b) ((a) < (b) ? (a) : (b))
#define _max(a, b) ((a) > (b) ? (a) : (b))

#define bit(index) (1UL << (index))
#define _BV(index) (1UL << (index))
#define lowByte(value) ((uint8_t)(value))
#define highByte(value) ((uint8_t)((value) >> 8))
#define bitRead(value, index) (((value) >> (index)) & 1)
#define bitSet(value, index) ((value) |= 1UL << (index))
#define bitClear(value, index) ((value) &= ~(1UL << (index)))
#define bitToggle(value, index) ((value) ^= 1UL << (index))
#define bitWrite(value, index, level) ((level) ? bitSet(value, index) : bitClear(value, index))

#define clockCyclesPerMicrosecond() (F_CPU / 1000000L)
#define clockCyclesToMicroseconds(count) ((count) / clockCyclesPerMicrosecond())
#define microsecondsToClockCycles(duration) ((duration) * clockCyclesPerMicrosecond())

#define cli() noInterrupts()
#define sei() interrupts()
#define NOT_A_PIN (-1)
#define NOT_AN_INTERRUPT (-1)
#define digitalPinIsValid(pin) ((pin) >= 0 && (pin) < NUM_DIGITAL_PINS)
#define digitalPinToInterrupt(pin) (pin)
#define digitalPinToPort(pin) ((pin) / 32)
#define digitalPinToBitMask(pin) (1UL << ((pin) % 32))

// A host needs no placement in flash or RAM.
#define ARDUINO_ISR_ATTR
#define DRAM_ATTR
#define EXT_RAM_ATTR
#define ICACHE_FLASH_ATTR
#define ICACHE_RAM_ATTR
#define ICACHE_RODATA_ATTR
#define IRAM_ATTR
#define __not_in_flash_func(name) name

// Variables in RTC memory keep their values through deep sleep.
#ifdef __APPLE__
#define RTC_DATA_ATTR __attribute__((section("__DATA,oledsnake_rtc")))
#else
#define RTC_DATA_ATTR __attribute__((section("oledsnake_rtc")))
#endif
#define RTC_NOINIT_ATTR RTC_DATA_ATTR

#ifdef __cplusplus
extern "C++" {  // libraries include this file within extern "C"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "oledsnake/api.h"
#include "oledsnake/chip.h"
#include "oledsnake/clock.h"
#include "oledsnake/pwm.h"
#include "HardwareSerial.h"
#include "IPAddress.h"
#ifdef ESP32
#include "freertos/FreeRTOS.h"
#include "oledsnake/esp32.h"
#endif

void setup();
void loop();

}  // extern "C++"
#endif
