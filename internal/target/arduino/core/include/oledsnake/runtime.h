// The services on which the Arduino API is built: the board connection, the virtual clock, tasks and timers.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace oledsnake {

// A time since power-on, or a duration, in nanoseconds.
using Time = int64_t;
constexpr Time kMicrosecond = 1000;
constexpr Time kMillisecond = 1000 * kMicrosecond;
constexpr Time kSecond = 1000 * kMillisecond;
constexpr Time kNever = INT64_MAX;

// The timing model. Goldens depend on these values, so they must not change.
constexpr Time kPinWriteTime = 100;
constexpr Time kPollTime = kMicrosecond;  // a read of a pin, the clock or another status
constexpr Time kAnalogReadTime = 100 * kMicrosecond;
constexpr Time kYieldTime = 100 * kMicrosecond;  // a call of yield, or a return from loop

// The pin protocol is documented in the Go package process, and opcodes from 128 in the Go package arduino.
enum class Opcode : uint8_t {
  kWait = 1,
  kTick,
  kFault,
  kFindPin,
  kSetPin,
  kRecordRead,
  kWatch,
  kReadAnalog,
  kSelectI2C,
  kWriteI2C,
  kReadI2C,
  kSelectSPI,
  kTransferSPI,
  kBoot,
  kReset,
  kReadSerial,
  kWiFi,
  kFetch,
  kExchangeTCP,
  kExchangeUDP,

  kSetLocation = 128,
  kWarn,
  kWriteSerial,
  kReadEEPROM,
  kWriteEEPROM,
  kStatFile,
  kReadFile,
  kWriteFile,
  kRemoveFile,
  kListDirectory,
  kSwapRTCMemory,
};

enum Flag : uint8_t { kFlagReply = 1, kFlagStart = 2, kFlagStop = 4 };

struct Request {
  Opcode opcode;
  const void *payload = nullptr;
  size_t size = 0;
  uint8_t a = 0;
  uint8_t b = 0;
  uint8_t flags = 0;
};

// payload is NUL-terminated, and valid until the next reply.
struct Reply {
  uint32_t result;
  const char *payload;
  size_t size;
};

// Buffers a request that has no reply.
void send_request(const Request &request);
// Sends a request and returns its reply.
Reply exchange_request(Request request);
// Returns the time before which the board's inputs do not change.
Time get_stable_time();

// Reports a problem at the caller's source line. The sketch continues.
void report_warning(const char *cause, const char *fix);
// Reports a crash at the caller's source line.
[[noreturn]] void report_crash(const char *cause);

enum ResetCause : uint8_t { kPowerOnReset, kPinReset, kSoftwareReset, kWatchdogReset, kDeepSleepReset };
// Restarts the sketch. EEPROM, files and preferences keep their content.
[[noreturn]] void reset_chip(ResetCause cause, const char *message);
ResetCause get_reset_cause();
// The esp_sleep_wakeup_cause_t of the last sleep. It is in RTC memory.
extern int wakeup_cause;

enum class WiFiAction : uint8_t { kNone, kConnect, kDisconnect, kScan };
enum class WiFiStatus : uint8_t { kIdle, kConnected, kNoAccessPoint };
WiFiStatus control_wifi(WiFiAction action);
int count_access_points();
// Makes the system clock take the network's time as soon as WiFi is connected.
void request_network_time();
bool has_network_time();

// Returns the time since the last reset, at no cost.
Time get_uptime();
// Advances the clock for work of the current task. Interrupts and other tasks may run.
void spend_time(Time duration);
// Blocks the current task for duration.
void sleep_for(Time duration);
// Blocks the current task until notify_waiters(channel) or until the uptime reaches deadline.
void wait_for_notification(const void *channel, Time deadline);
// Wakes the tasks that wait on channel. One of higher priority runs before the call returns.
void notify_waiters(const void *channel);
// Runs each task of higher priority that has started or woken, unless interrupts are masked.
void yield_to_higher_priority();

// Blocks until is_ready() is true, and returns false if timeout passes first.
template <class Predicate>
bool wait_until_ready(const void *channel, Time timeout, Predicate is_ready) {
  spend_time(kPollTime);
  const Time deadline = timeout == kNever ? kNever : get_uptime() + timeout;
  while (!is_ready()) {
    if (get_uptime() >= deadline) return false;
    wait_for_notification(channel, deadline);
  }
  return true;
}

using Callback = void (*)(void *);

struct Task {
  char name[16];
  unsigned priority;
  int core;
  bool is_suspended;
  bool is_deleted;
  bool has_notification;
  uint32_t notification_value;
  Time spin_wait_time;  // the last wait of a loop that has not called the core since, or 0
};

Task *create_task(Callback function, void *argument, const char *name, unsigned priority, int core);
Task *get_current_task();

// A timer calls callback(argument) as an interrupt handler, or in a task. It must be stopped before it is destroyed.
struct Timer {
  Callback callback = nullptr;
  void *argument = nullptr;
  bool runs_in_task = false;  // so that the callback can wait for another task
  bool is_active = false;
  Time deadline = 0;
  Time period = 0;
  Timer *next = nullptr;
};

// Starts or restarts timer. A period of 0 makes it expire once.
void start_timer(Timer *timer, Time delay, Time period);
void stop_timer(Timer *timer);

// Masks or unmasks interrupts and task switches.
void set_interrupts_masked(bool is_masked);

constexpr unsigned kPinCount = 64;
// The pins as 32-bit ports, for libraries that bypass digitalWrite and digitalRead.
volatile uint32_t *get_output_register(unsigned port);
volatile uint32_t *get_input_register(unsigned port);

// Transmits on the serial console, and blocks while the transmit FIFO is full.
void write_serial(const void *data, size_t size);
void set_baud_rate(unsigned long baud_rate);

}  // namespace oledsnake
