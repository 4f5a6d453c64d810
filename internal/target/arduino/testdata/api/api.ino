// Tests the core. Each line of serial input names a test function to run.
#include <EEPROM.h>
#include <HTTPClient.h>
#include <LittleFS.h>
#include <Preferences.h>
#include <Ticker.h>
#include <Wire.h>
#include <unistd.h>

#include <chrono>

#define EXPECT(expected, actual) expectEqual(String(expected), String(actual), __LINE__)

const int kButtonPin = 4;
int timezone = 2;  // the host's C library has a variable of this name
RTC_DATA_ATTR int wakeCount;
volatile int tickCount;
volatile bool wasPressed;
int failureCount;

void setup() {
  Serial.begin(115200);
  Serial.printf("boot %d cause %d\n", wakeCount, esp_sleep_get_wakeup_cause());
  Wire.begin();
}

void loop() {
  const String name = Serial.readStringUntil('\n');
  const struct {
    const char *name;
    void (*run)();
  } tests[] = {
      {"text", testText},     {"numbers", testNumbers}, {"tasks", testTasks},       {"timers", testTimers},   {"spin", testSpin},
      {"files", testFiles},   {"save", testSave},       {"load", testLoad},         {"sleep", testDeepSleep}, {"network", testNetwork},
      {"offline", testOffline}, {"halt", testHalt},     {"crash", testNullPointer}, {"recurse", testRecursion}, {"restart", testRestart},
      {"priority", testPriority}, {"uninitialized", testUninitializedMemory}, {"exit", testExit},
  };
  for (const auto &test : tests) {
    if (name != test.name) continue;
    test.run();
    if (failureCount == 0) Serial.println(name + " passed");
  }
}

void expectEqual(const String &expected, const String &actual, int line) {
  if (expected == actual) return;
  failureCount++;
  Serial.printf("line %d: expected %s, actual %s\n", line, expected.c_str(), actual.c_str());
}

struct Recorder : Print {
  String text;
  size_t write(uint8_t value) override { return text.concat(char(value)); }
};

void testText() {
  String text = " Hello, ";
  text += text;
  text.trim();
  text.replace("l", "LL");
  EXPECT("HeLLLLo,  HeLLLLo,", text);
  EXPECT("o,", text.substring(text.lastIndexOf('o')));
  EXPECT(-1, text.indexOf("x"));
  EXPECT("a1 2.50x", "a" + String(1) + ' ' + 2.5 + F("x"));
  EXPECT("ff ffffffff", String(255, HEX) + " " + String(-1L, HEX));

  Recorder output;
  output.print(255, HEX);
  output.print(2.5, 0);
  output.print(0.125);
  output.print(byte(65));
  output.print(IPAddress(10, 0, 0, 1));
  EXPECT("FF30.136510.0.0.1", output.text);
}

void testNumbers() {
  char text[32];
  // cppcheck-suppress [invalidPrintfArgType_sint, invalidPrintfArgType_uint]
  snprintf(text, sizeof text, "%ld %lu %lld %%ld", int32_t(-5), uint32_t(7), 1LL << 40);
  EXPECT("-5 7 1099511627776 %ld", text);
  EXPECT("  1.5", dtostrf(1.5, 5, 1, text));
  EXPECT(200, int(char(200)));
  EXPECT(5, B101);
  EXPECT("Jan  1 2021 00:00:00 Fri Jan  1 00:00:00 2021", __DATE__ " " __TIME__ " " __TIMESTAMP__);
  EXPECT(3, min(3u, 4ul));
  EXPECT(50, map(512, 0, 1024, 0, 100));
  randomSeed(1);
  EXPECT(1216681718, random(INT32_MAX));
  static const char *const names[] PROGMEM = {"a", "b"};
  EXPECT("b", (const char *)pgm_read_dword(&names[1]));
}

void testTasks() {
  static QueueHandle_t queue = xQueueCreate(2, sizeof(int));
  static TaskHandle_t parent = xTaskGetCurrentTaskHandle();
  const auto produce = [](void *) {
    for (int i = 1; i <= 4; i++) xQueueSend(queue, &i, portMAX_DELAY);
    vTaskDelay(30);
    xTaskNotifyGive(parent);
    vTaskDelete(nullptr);
  };
  const unsigned long start = millis();
  xTaskCreate(produce, "producer", 2048, nullptr, 1, nullptr);
  delay(10);
  EXPECT(2, uxQueueMessagesWaiting(queue));
  String received;
  for (int value; xQueueReceive(queue, &value, 5);) received += value;
  EXPECT("1234", received);
  EXPECT(1, ulTaskNotifyTake(pdTRUE, portMAX_DELAY));
  EXPECT(4, (millis() - start) / 10);

  SemaphoreHandle_t mutex = xSemaphoreCreateMutex();
  EXPECT(pdTRUE, xSemaphoreTake(mutex, 0));
  EXPECT(pdFALSE, xSemaphoreTake(mutex, 3));
}

void testPriority() {
  static String events;
  static SemaphoreHandle_t semaphore = xSemaphoreCreateBinary();
  static EventGroupHandle_t group = xEventGroupCreate();
  static unsigned long sleepDuration;
  const auto recordEvents = [](void *) {
    events += "start ";
    xSemaphoreTake(semaphore, portMAX_DELAY);
    events += "take ";
    xEventGroupWaitBits(group, 1, pdTRUE, pdTRUE, portMAX_DELAY);
    events += "bits ";
    vTaskSuspend(nullptr);
    events += "resume ";
    const unsigned long start = micros();
    vTaskDelay(5);
    sleepDuration = micros() - start;
    for (;;) millis();
  };
  TaskHandle_t task;
  xTaskCreate(recordEvents, "high", 2048, nullptr, 2, &task);
  EXPECT("start ", events);
  xSemaphoreGive(semaphore);
  EXPECT("start take ", events);
  xEventGroupSetBits(group, 1);
  EXPECT("start take bits ", events);
  vTaskResume(task);
  EXPECT("start take bits resume ", events);

  // The task wakes within this task's time slice, and then does not starve it.
  delayMicroseconds(4500);
  delay(0);
  for (int i = 0; i < 5000; i++) millis();
  EXPECT(500, sleepDuration / 10);
  vTaskDelete(task);
}

// Returns the bitwise OR of count words, and then sets all their bits.
uintptr_t readAndFillWords(volatile uintptr_t *words, int count) {
  uintptr_t bits = 0;
  for (int i = 0; i < count; i++) {
    bits |= words[i];
    words[i] = UINTPTR_MAX;
  }
  return bits;
}

void testUninitializedMemory() {
  for (int i = 0; i < 2; i++) {
#if defined(__clang__) || __GNUC__ >= 12
    uintptr_t local[8];
    // cppcheck-suppress uninitvar
    EXPECT(0, readAndFillWords(local, 8));
#endif
    const std::unique_ptr<uintptr_t[]> block(new uintptr_t[8]);
    EXPECT(0, readAndFillWords(block.get(), 8));
  }
}

void countTick() { tickCount++; }

void testTimers() {
  hw_timer_t *timer = timerBegin(1000000);
  timerAttachInterrupt(timer, countTick);
  timerAlarm(timer, 2000, true, 0);
  delay(21);
  EXPECT(10, tickCount);
  noInterrupts();
  delay(10);
  EXPECT(10, tickCount);
  interrupts();
  EXPECT(11, tickCount);
  timerEnd(timer);

  Ticker ticker;
  ticker.once_ms(5, countTick);
  delay(20);
  EXPECT(12, tickCount);

  // On an ESP32 a Ticker's callback runs in a task, so it can wait for a mutex.
  static SemaphoreHandle_t mutex = xSemaphoreCreateMutex();
  xSemaphoreTake(mutex, 0);
  ticker.once_ms(1, [] { tickCount += xSemaphoreTake(mutex, portMAX_DELAY); });
  delay(5);
  EXPECT(12, tickCount);
  xSemaphoreGive(mutex);
  EXPECT(13, tickCount);
}

void testSpin() {
  pinMode(kButtonPin, INPUT_PULLUP);
  attachInterrupt(kButtonPin, [] { wasPressed = true; }, FALLING);
  while (!wasPressed) {
  }
  EXPECT(1500, millis());

  Ticker ticker;
  ticker.attach_ms(10, countTick);
  unsigned iterationCount = 0;
  while (tickCount < 3) iterationCount++;
  EXPECT(1530, millis());
}

void testFiles() {
  LittleFS.begin();
  File file = LittleFS.open("/lines.txt", "a");
  file.print("three");
  file = LittleFS.open("/lines.txt");
  EXPECT("one", file.readStringUntil('\n'));
  EXPECT("two\nthree", file.readString());
  EXPECT(false, LittleFS.exists("/../api.ino"));

  LittleFS.open("/logs/a.txt", "w").print("a");
  String names;
  for (File root = LittleFS.open("/"); (file = root.openNextFile());) names += String(file.name()) + (file.isDirectory() ? "/ " : " ");
  EXPECT("lines.txt logs/ ", names);
}

void testSave() {
  EEPROM.begin(16);
  EXPECT(0x2A, EEPROM.read(0));
  EEPROM.put(4, 1.5f);
  EEPROM.commit();
  EEPROM.write(0, 1);
  Preferences preferences;
  preferences.begin("game");
  preferences.putInt("score", 70);
}

void testLoad() {
  EEPROM.begin(16);
  EXPECT(0x2A, EEPROM.read(0));
  EXPECT(1.5, EEPROM.readFloat(4));
  Preferences preferences;
  preferences.begin("game", true);
  EXPECT(70, preferences.getInt("score"));
  EXPECT("none", preferences.getString("name", "none"));
}

void testDeepSleep() {
  wakeCount++;
  pinMode(kButtonPin, INPUT_PULLUP);
  esp_sleep_enable_ext0_wakeup(gpio_num_t(kButtonPin), LOW);
  esp_sleep_enable_timer_wakeup(200000);
  esp_deep_sleep_start();
}

void testNetwork() {
  EXPECT(1, WiFi.scanNetworks());
  EXPECT(0, time(nullptr));
  WiFi.onEvent([](WiFiEvent_t) { tickCount++; }, ARDUINO_EVENT_WIFI_STA_GOT_IP);
  WiFi.begin("name", "password");
  delay(20);
  EXPECT(1, tickCount);
  configTime(timezone * 3600, 0, "pool.ntp.org");
  tm now;
  EXPECT(true, getLocalTime(&now));
  timespec exactTime;
  timespec_get(&exactTime, TIME_UTC);
  EXPECT(time(nullptr), exactTime.tv_sec);
  EXPECT(time(nullptr), std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()));
  Recorder output;
  output.print(&now, "%F %T");
  EXPECT("2027-03-14 11:26:53", output.text);

  HTTPClient http;
  http.begin("http://example.com/lines?page=1");
  EXPECT(404, http.GET());
  EXPECT("one\ntwo\n", http.getString());

  WiFiClient client;
  client.connect("example.com", 80);
  client.print("GET /lines HTTP/1.1\r\n\r\n");
  EXPECT(true, client.find("\r\n\r\none"));

  WiFiUDP udp;
  uint8_t packet[48] = {0xE3};
  udp.beginPacket("pool.ntp.org", 123);
  udp.write(packet, sizeof packet);
  udp.endPacket();
  EXPECT(48, udp.parsePacket());
}

void testOffline() {
  EXPECT(0, WiFi.scanNetworks());
  EXPECT(WL_NO_SSID_AVAIL, WiFi.begin("name"));
  HTTPClient http;
  http.begin("http://example.com/lines");
  EXPECT(HTTPC_ERROR_CONNECTION_REFUSED, http.GET());
}

void testHalt() {
  static Ticker ticker;
  ticker.once(2, [] { Serial.println("interrupt while halted"); });
  for (;;) {
  }
}

void testNullPointer() {
  // cppcheck-suppress nullPointer
  *static_cast<volatile int *>(nullptr) = 1;
}

void testRecursion() {
  testRecursion();
  tickCount++;
}

void testExit() { _exit(0); }

void testRestart() { ESP.restart(); }
