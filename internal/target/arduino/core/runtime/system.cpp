// Resets, RTC memory, the WiFi status and the system clock.
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "libc.h"

// The linker defines the bounds of the section of RTC_DATA_ATTR.
#ifdef __APPLE__
extern char rtc_memory_start[] __asm__("section$start$__DATA$oledsnake_rtc");
extern char rtc_memory_end[] __asm__("section$end$__DATA$oledsnake_rtc");
#define RTC_SECTION "__DATA,oledsnake_rtc"
#else
extern char rtc_memory_start[] __asm__("__start_oledsnake_rtc");
extern char rtc_memory_end[] __asm__("__stop_oledsnake_rtc");
#define RTC_SECTION "oledsnake_rtc"
#endif

namespace oledsnake {

__attribute__((section(RTC_SECTION))) int wakeup_cause;

namespace {

ResetCause reset_cause;
// The network's time and the system clock's time, in Unix microseconds, when board.now is 0.
int64_t network_origin;
__attribute__((section(RTC_SECTION))) int64_t clock_origin;

WiFiStatus wifi_status;
Time wifi_status_expiry;
bool is_time_requested;
bool is_time_received;

// Stores the RTC memory in the parent, and returns what was stored before.
Reply swap_rtc_memory() {
  const size_t size = reinterpret_cast<uintptr_t>(rtc_memory_end) - reinterpret_cast<uintptr_t>(rtc_memory_start);
  return exchange_request({Opcode::kSwapRTCMemory, rtc_memory_start, size});
}

}  // namespace

void read_boot_state() {
  const Reply boot = exchange_request({Opcode::kBoot});
  reset_cause = ResetCause(boot.result);
  memcpy(&network_origin, boot.payload, sizeof network_origin);
  network_origin *= kSecond / kMicrosecond;
  clock_origin = -board.now / kMicrosecond;
  if (reset_cause == kDeepSleepReset) {
    const Reply saved = swap_rtc_memory();
    memcpy(rtc_memory_start, saved.payload, saved.size);
  }
}

ResetCause get_reset_cause() { return reset_cause; }

void reset_chip(ResetCause cause, const char *message) {
  swap_rtc_memory();
  // Deep sleep is not reported, so its location would remain for a later diagnostic.
  if (cause != kDeepSleepReset) send_location(false);
  exchange_request({Opcode::kReset, message, strlen(message), cause});  // the parent kills the process instead of replying
  _Exit(0);
}

WiFiStatus control_wifi(WiFiAction action) {
  if (action == WiFiAction::kDisconnect) has_network_time();  // a pending request completes first
  spend_time(kPollTime);
  if (action != WiFiAction::kNone || board.now >= wifi_status_expiry) {
    wifi_status = WiFiStatus(exchange_request({Opcode::kWiFi, nullptr, 0, uint8_t(action)}).result);
    wifi_status_expiry = board.stable_until;
  }
  return wifi_status;
}

int count_access_points() {
  spend_time(kPollTime);
  return int(exchange_request({Opcode::kWiFi, nullptr, 0, uint8_t(WiFiAction::kScan)}).result);
}

void request_network_time() {
  is_time_requested = true;
  has_network_time();
}

bool has_network_time() {
  if (is_time_requested && control_wifi(WiFiAction::kNone) == WiFiStatus::kConnected) {
    is_time_requested = false;
    is_time_received = true;
    clock_origin = network_origin;
  }
  return is_time_received;
}

}  // namespace oledsnake

using namespace oledsnake;

int64_t oledsnake_get_unix_microseconds() {
  spend_time(kPollTime);
  has_network_time();
  return clock_origin + board.now / kMicrosecond;
}

void oledsnake_set_unix_microseconds(int64_t microseconds) { clock_origin = microseconds - board.now / kMicrosecond; }
