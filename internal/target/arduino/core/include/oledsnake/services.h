// Network services that only reply to inbound requests, of which the simulated network sends none.
#pragma once

#include "../WiFi.h"

struct MDNSResponder {
  OLEDSNAKE_IGNORED_SETTING(addService)
  OLEDSNAKE_IGNORED_SETTING(addServiceTxt)
  OLEDSNAKE_IGNORED_SETTING(begin)
  OLEDSNAKE_IGNORED_SETTING(end)
  OLEDSNAKE_IGNORED_SETTING(update)
};
inline MDNSResponder MDNS;

enum class DNSReplyCode { NoError, FormError, ServerFailure, NonExistentDomain };

struct DNSServer {
  OLEDSNAKE_IGNORED_SETTING(processNextRequest)
  OLEDSNAKE_IGNORED_SETTING(setErrorReplyCode)
  OLEDSNAKE_IGNORED_SETTING(setTTL)
  OLEDSNAKE_IGNORED_SETTING(start)
  OLEDSNAKE_IGNORED_SETTING(stop)
};

enum ota_error_t { OTA_AUTH_ERROR, OTA_BEGIN_ERROR, OTA_CONNECT_ERROR, OTA_RECEIVE_ERROR, OTA_END_ERROR };
#define U_FLASH 0
#define U_FS 100
#define U_SPIFFS U_FS

struct ArduinoOTAClass {
  void begin(bool = true) {}
  void end() {}
  void handle() {}
  int getCommand() const { return U_FLASH; }
  String getHostname() const { return WiFi.hostname(); }
  ArduinoOTAClass &setHostname(const char *) { return *this; }
  ArduinoOTAClass &setPassword(const char *) { return *this; }
  ArduinoOTAClass &setPort(uint16_t) { return *this; }
  ArduinoOTAClass &onStart(const std::function<void()> &) { return *this; }
  ArduinoOTAClass &onEnd(const std::function<void()> &) { return *this; }
  ArduinoOTAClass &onProgress(const std::function<void(unsigned, unsigned)> &) { return *this; }
  ArduinoOTAClass &onError(const std::function<void(ota_error_t)> &) { return *this; }
};
inline ArduinoOTAClass ArduinoOTA;
