// The ESP-IDF names that the ESP32 core makes visible to every sketch, and its hardware timers.
#pragma once

#define ESP_ARDUINO_VERSION_VAL(major, minor, patch) ((major) << 16 | (minor) << 8 | (patch))
#define ESP_ARDUINO_VERSION_MAJOR 3
#define ESP_ARDUINO_VERSION_MINOR 0
#define ESP_ARDUINO_VERSION ESP_ARDUINO_VERSION_VAL(3, 0, 0)
#define ESP_IDF_VERSION_VAL ESP_ARDUINO_VERSION_VAL
#define ESP_IDF_VERSION_MAJOR 5
#define ESP_IDF_VERSION ESP_IDF_VERSION_VAL(5, 1, 0)

using esp_err_t = int;
#define ESP_OK 0
#define ESP_FAIL (-1)
#define ESP_ERROR_CHECK(result) ((result) == ESP_OK ? (void)0 : abort())  // unlike assert, it evaluates result under NDEBUG
inline const char *esp_err_to_name(esp_err_t error) { return error == ESP_OK ? "ESP_OK" : "ESP_FAIL"; }

// Logging is off, as at the default debug level.
#define log_v(...) ((void)0)
#define log_d log_v
#define log_i log_v
#define log_w log_v
#define log_e log_v
#define ESP_LOGV log_v
#define ESP_LOGD log_v
#define ESP_LOGI log_v
#define ESP_LOGW log_v
#define ESP_LOGE log_v
#define esp_log_level_set log_v

#define OLEDSNAKE_GPIO_DECADE(tens)                                                                         \
  GPIO_NUM_##tens##0, GPIO_NUM_##tens##1, GPIO_NUM_##tens##2, GPIO_NUM_##tens##3, GPIO_NUM_##tens##4,       \
      GPIO_NUM_##tens##5, GPIO_NUM_##tens##6, GPIO_NUM_##tens##7, GPIO_NUM_##tens##8, GPIO_NUM_##tens##9
enum gpio_num_t : int {
  GPIO_NUM_NC = -1,
  OLEDSNAKE_GPIO_DECADE(),
  OLEDSNAKE_GPIO_DECADE(1),
  OLEDSNAKE_GPIO_DECADE(2),
  OLEDSNAKE_GPIO_DECADE(3),
  OLEDSNAKE_GPIO_DECADE(4),
};
#define BIT(index) (1UL << (index))
#define BIT0 1
#define BIT1 2
#define BIT2 4
#define BIT3 8

inline int gpio_get_level(gpio_num_t pin) { return digitalRead(pin); }
inline esp_err_t gpio_set_level(gpio_num_t pin, uint32_t level) {
  digitalWrite(pin, level);
  return ESP_OK;
}

enum adc_attenuation_t { ADC_0db, ADC_2_5db, ADC_6db, ADC_11db };
inline void analogSetAttenuation(adc_attenuation_t) {}
inline void analogSetPinAttenuation(uint8_t, adc_attenuation_t) {}
inline void analogSetWidth(int bit_count) { analogReadResolution(bit_count); }

// A touch pad reads as touched while its pin is low, so that a button line can operate it.
inline uint16_t touchRead(uint8_t pin) {
  pinMode(pin, INPUT_PULLUP);
  return digitalRead(pin) ? 80 : 10;
}
inline void touchAttachInterrupt(uint8_t pin, void (*handler)(), uint16_t) {
  pinMode(pin, INPUT_PULLUP);
  attachInterrupt(pin, handler, FALLING);
}

enum esp_reset_reason_t {
  ESP_RST_UNKNOWN,
  ESP_RST_POWERON,
  ESP_RST_EXT,
  ESP_RST_SW,
  ESP_RST_PANIC,
  ESP_RST_INT_WDT,
  ESP_RST_TASK_WDT,
  ESP_RST_WDT,
  ESP_RST_DEEPSLEEP,
  ESP_RST_BROWNOUT,
  ESP_RST_SDIO,
};

inline esp_reset_reason_t esp_reset_reason() {
  const esp_reset_reason_t reasons[] = {ESP_RST_POWERON, ESP_RST_EXT, ESP_RST_SW, ESP_RST_WDT, ESP_RST_DEEPSLEEP};
  return reasons[oledsnake::get_reset_cause()];
}

inline float temperatureRead() { return 45; }
inline uint32_t getCpuFrequencyMhz() { return clockCyclesPerMicrosecond(); }
inline bool setCpuFrequencyMhz(uint32_t) { return true; }
inline bool btStop() { return true; }
inline bool psramFound() { return false; }
inline uint32_t esp_get_free_heap_size() { return oledsnake::kHeapSize; }
inline uint32_t xPortGetFreeHeapSize() { return oledsnake::kHeapSize; }
[[noreturn]] inline void esp_restart() { ESP.restart(); }
#define ps_malloc malloc
#define heap_caps_malloc(size, capabilities) malloc(size)
#define heap_caps_free free

// The watchdogs never expire.
inline void disableCore0WDT() {}
inline void disableCore1WDT() {}
inline void disableLoopWDT() {}
struct esp_task_wdt_config_t {
  uint32_t timeout_ms;
  uint32_t idle_core_mask;
  bool trigger_panic;
};
template <class... Arguments>
esp_err_t esp_task_wdt_init(Arguments...) { return ESP_OK; }
#define esp_task_wdt_add esp_task_wdt_init
#define esp_task_wdt_deinit esp_task_wdt_init
#define esp_task_wdt_delete esp_task_wdt_init
#define esp_task_wdt_reconfigure esp_task_wdt_init
#define esp_task_wdt_reset esp_task_wdt_init

enum esp_sleep_wakeup_cause_t {
  ESP_SLEEP_WAKEUP_UNDEFINED,
  ESP_SLEEP_WAKEUP_ALL,
  ESP_SLEEP_WAKEUP_EXT0,
  ESP_SLEEP_WAKEUP_EXT1,
  ESP_SLEEP_WAKEUP_TIMER,
  ESP_SLEEP_WAKEUP_TOUCHPAD,
  ESP_SLEEP_WAKEUP_ULP,
  ESP_SLEEP_WAKEUP_GPIO,
};

namespace oledsnake {
struct WakeSources {
  Time timer = kNever;
  int pin = -1;
  int level = LOW;
};
inline WakeSources wake_sources;
}  // namespace oledsnake

inline esp_sleep_wakeup_cause_t esp_sleep_get_wakeup_cause() { return esp_sleep_wakeup_cause_t(oledsnake::wakeup_cause); }

inline esp_err_t esp_sleep_enable_timer_wakeup(uint64_t microseconds) {
  oledsnake::wake_sources.timer = microseconds * oledsnake::kMicrosecond;
  return ESP_OK;
}

inline esp_err_t esp_sleep_enable_ext0_wakeup(gpio_num_t pin, int level) {
  oledsnake::wake_sources.pin = pin;
  oledsnake::wake_sources.level = level;
  return ESP_OK;
}

namespace oledsnake {
// Blocks until a wake source is active, and records it in wakeup_cause. The caller masks interrupts.
inline void wait_for_wake_source() {
  const WakeSources &sources = wake_sources;
  const Time start = get_uptime();
  const auto is_pin_active = [&] { return sources.pin >= 0 && digitalRead(sources.pin) == sources.level; };
  while (get_uptime() - start < sources.timer && !is_pin_active()) delay(1);
  wakeup_cause = is_pin_active() ? ESP_SLEEP_WAKEUP_EXT0 : ESP_SLEEP_WAKEUP_TIMER;
}
}  // namespace oledsnake

inline esp_err_t esp_light_sleep_start() {
  oledsnake::enter_critical();
  oledsnake::wait_for_wake_source();
  oledsnake::exit_critical();
  return ESP_OK;
}

[[noreturn]] inline void esp_deep_sleep_start() {
  oledsnake::enter_critical();
  oledsnake::wait_for_wake_source();
  oledsnake::enter_deep_sleep(1);
}

[[noreturn]] inline void esp_deep_sleep(uint64_t microseconds) {
  esp_sleep_enable_timer_wakeup(microseconds);
  esp_deep_sleep_start();
}

inline void EspClass::deepSleep(uint64_t microseconds, RFMode) { esp_deep_sleep(microseconds); }

#include "esp32_timers.h"
