// The WiFi interface, on the board's simulated network. Any name and password connect immediately.
#pragma once

#include "Arduino.h"

enum wl_status_t {
  WL_IDLE_STATUS,
  WL_NO_SSID_AVAIL,
  WL_SCAN_COMPLETED,
  WL_CONNECTED,
  WL_CONNECT_FAILED,
  WL_CONNECTION_LOST,
  WL_DISCONNECTED,
  WL_WRONG_PASSWORD,
  WL_NO_SHIELD = 255,
};

enum WiFiMode_t { WIFI_OFF, WIFI_STA, WIFI_AP, WIFI_AP_STA };
using wifi_mode_t = WiFiMode_t;
#define WIFI_MODE_NULL WIFI_OFF
#define WIFI_MODE_STA WIFI_STA
#define WIFI_MODE_AP WIFI_AP
#define WIFI_MODE_APSTA WIFI_AP_STA

enum wifi_auth_mode_t {
  WIFI_AUTH_OPEN,
  WIFI_AUTH_WEP,
  WIFI_AUTH_WPA_PSK,
  WIFI_AUTH_WPA2_PSK,
  WIFI_AUTH_WPA_WPA2_PSK,
  WIFI_AUTH_WPA2_ENTERPRISE,
  WIFI_AUTH_WPA3_PSK,
  WIFI_AUTH_WPA2_WPA3_PSK,
  WIFI_AUTH_WAPI_PSK,
};
enum wl_enc_type { ENC_TYPE_NONE, ENC_TYPE_WEP, ENC_TYPE_TKIP, ENC_TYPE_CCMP, ENC_TYPE_AUTO };
enum WiFiSleepType_t { WIFI_NONE_SLEEP, WIFI_LIGHT_SLEEP, WIFI_MODEM_SLEEP };
enum wifi_ps_type_t { WIFI_PS_NONE, WIFI_PS_MIN_MODEM, WIFI_PS_MAX_MODEM };
enum wifi_power_t { WIFI_POWER_8_5dBm = 34, WIFI_POWER_11dBm = 44, WIFI_POWER_15dBm = 60, WIFI_POWER_19_5dBm = 78 };
#define WIFI_SCAN_RUNNING (-1)
#define WIFI_SCAN_FAILED (-2)

// Defines a method that accepts any arguments, and whose setting has no effect on the simulated network.
#define OLEDSNAKE_IGNORED_SETTING(name) \
  template <class... Arguments>         \
  bool name(const Arguments &...) { return true; }

namespace oledsnake {
inline bool is_wifi_connected() { return control_wifi(WiFiAction::kNone) == WiFiStatus::kConnected; }
}  // namespace oledsnake

#ifdef ESP32
enum WiFiEvent_t {
  ARDUINO_EVENT_WIFI_READY,
  ARDUINO_EVENT_WIFI_SCAN_DONE,
  ARDUINO_EVENT_WIFI_STA_START,
  ARDUINO_EVENT_WIFI_STA_STOP,
  ARDUINO_EVENT_WIFI_STA_CONNECTED,
  ARDUINO_EVENT_WIFI_STA_DISCONNECTED,
  ARDUINO_EVENT_WIFI_STA_GOT_IP,
  ARDUINO_EVENT_WIFI_STA_LOST_IP,
  ARDUINO_EVENT_MAX,
};
#define SYSTEM_EVENT_STA_CONNECTED ARDUINO_EVENT_WIFI_STA_CONNECTED
#define SYSTEM_EVENT_STA_DISCONNECTED ARDUINO_EVENT_WIFI_STA_DISCONNECTED
#define SYSTEM_EVENT_STA_GOT_IP ARDUINO_EVENT_WIFI_STA_GOT_IP

struct WiFiEventInfo_t {
  struct {
    uint8_t reason;
  } wifi_sta_disconnected;
};
#endif

class WiFiClass {
 public:
#ifdef ESP32
  // Starts a task that polls the status, and calls handler for the events of each connection and disconnection.
  template <class Handler>
  void onEvent(Handler handler, WiFiEvent_t filter = ARDUINO_EVENT_MAX) {
    const auto raise_event = [=](WiFiEvent_t event) {
      if (filter != ARDUINO_EVENT_MAX && filter != event) return;
      if constexpr (std::is_invocable_v<Handler, WiFiEvent_t>) {
        handler(event);
      } else {
        handler(event, WiFiEventInfo_t{});
      }
    };
    using Raiser = std::function<void(WiFiEvent_t)>;
    const auto poll_status = [](void *argument) {
      const Raiser &raiser = *static_cast<Raiser *>(argument);
      for (bool was_connected = false;; delay(10)) {
        if (oledsnake::is_wifi_connected() == was_connected) continue;
        was_connected = !was_connected;
        raiser(was_connected ? ARDUINO_EVENT_WIFI_STA_CONNECTED : ARDUINO_EVENT_WIFI_STA_DISCONNECTED);
        if (was_connected) raiser(ARDUINO_EVENT_WIFI_STA_GOT_IP);
      }
    };
    oledsnake::create_task(poll_status, new Raiser(raise_event), "arduino_events", 1, 1);
  }
#endif

  wl_status_t begin() {
    mode_ = WiFiMode_t(mode_ | WIFI_STA);
    oledsnake::control_wifi(oledsnake::WiFiAction::kConnect);
    return status();
  }
  template <class... Options>
  wl_status_t begin(const String &ssid, const Options &...) {
    ssid_ = ssid;
    return begin();
  }
  bool reconnect() { return begin() == WL_CONNECTED; }
  bool disconnect(bool = false, bool = false) {
    oledsnake::control_wifi(oledsnake::WiFiAction::kDisconnect);
    return true;
  }

  wl_status_t status() {
    const wl_status_t statuses[] = {WL_DISCONNECTED, WL_CONNECTED, WL_NO_SSID_AVAIL};
    return statuses[int(oledsnake::control_wifi(oledsnake::WiFiAction::kNone))];
  }
  bool isConnected() { return status() == WL_CONNECTED; }
  wl_status_t waitForConnectResult(unsigned long = 0) { return status(); }

  bool mode(WiFiMode_t new_mode) {
    mode_ = new_mode;
    return new_mode & WIFI_STA || disconnect();
  }
  bool enableSTA(bool is_enabled) { return mode(WiFiMode_t((mode_ & WIFI_AP) | (is_enabled ? WIFI_STA : 0))); }
  bool enableAP(bool is_enabled) { return mode(WiFiMode_t((mode_ & WIFI_STA) | (is_enabled ? WIFI_AP : 0))); }
  WiFiMode_t getMode() const { return mode_; }

  template <class... Addresses>
  bool config(IPAddress address, const Addresses &...) {
    if (address.isSet()) address_ = address;
    return true;
  }
  IPAddress localIP() { return isConnected() ? address_ : IPAddress(); }
  IPAddress gatewayIP() { return isConnected() ? IPAddress(address_[0], address_[1], address_[2], 1) : IPAddress(); }
  IPAddress dnsIP(int = 0) { return gatewayIP(); }
  IPAddress subnetMask() const { return {255, 255, 255, 0}; }
  int hostByName(const char *, IPAddress &address) {
    address = IPAddress(192, 0, 2, 1);
    return isConnected();
  }

  String macAddress() const { return "02:00:00:00:00:01"; }
  uint8_t *macAddress(uint8_t *bytes) const { return static_cast<uint8_t *>(memcpy(bytes, "\2\0\0\0\0\1", 6)); }
  bool setHostname(const String &name) { return hostname_ = name; }
  const char *getHostname() const { return hostname_.c_str(); }
  bool hostname(const String &name) { return setHostname(name); }
  String hostname() const { return hostname_; }

  // Unless WiFi is off, a scan finds one network: the one last passed to begin.
  template <class... Options>
  int scanNetworks(Options...) { return scan_count_ = oledsnake::count_access_points(); }
  int scanComplete() const { return scan_count_; }
  void scanDelete() { scan_count_ = WIFI_SCAN_FAILED; }
  String SSID(int = 0) const { return ssid_; }
  String psk() const { return ""; }
  String BSSIDstr(int = 0) const { return "02:00:00:00:00:02"; }
  int8_t RSSI() { return isConnected() ? RSSI(0) : 0; }
  int32_t RSSI(int) const { return -55; }
  int32_t channel(int = 0) const { return 1; }
#ifdef ESP32
  wifi_auth_mode_t encryptionType(int) const { return WIFI_AUTH_WPA2_PSK; }
#else
  uint8_t encryptionType(int) const { return ENC_TYPE_CCMP; }
#endif

  // No station joins the access point.
  template <class... Options>
  bool softAP(const String &ssid, const Options &...) {
    mode_ = WiFiMode_t(mode_ | WIFI_AP);
    return access_point_ssid_ = ssid;
  }
  template <class... Addresses>
  bool softAPConfig(IPAddress address, const Addresses &...) { return access_point_address_ = address; }
  IPAddress softAPIP() const { return access_point_address_; }
  String softAPSSID() const { return access_point_ssid_; }
  String softAPmacAddress() const { return macAddress(); }
  uint8_t softAPgetStationNum() const { return 0; }

  OLEDSNAKE_IGNORED_SETTING(forceSleepBegin)
  OLEDSNAKE_IGNORED_SETTING(forceSleepWake)
  OLEDSNAKE_IGNORED_SETTING(persistent)
  OLEDSNAKE_IGNORED_SETTING(printDiag)
  OLEDSNAKE_IGNORED_SETTING(setAutoConnect)
  OLEDSNAKE_IGNORED_SETTING(setAutoReconnect)
  OLEDSNAKE_IGNORED_SETTING(setOutputPower)
  OLEDSNAKE_IGNORED_SETTING(setSleep)
  OLEDSNAKE_IGNORED_SETTING(setSleepMode)
  OLEDSNAKE_IGNORED_SETTING(setTxPower)
  OLEDSNAKE_IGNORED_SETTING(softAPdisconnect)

 private:
  WiFiMode_t mode_ = WIFI_OFF;
  String ssid_ = "oledsnake";
  String hostname_ = "oledsnake";
  IPAddress address_{192, 168, 1, 100};
  String access_point_ssid_;
  IPAddress access_point_address_{192, 168, 4, 1};
  int scan_count_ = WIFI_SCAN_FAILED;
};

inline WiFiClass WiFi;

class WiFiMulti {
 public:
  bool addAP(const char *ssid, const char * = nullptr) { return ssid_ = ssid; }
  wl_status_t run(uint32_t = 0) { return WiFi.isConnected() ? WL_CONNECTED : WiFi.begin(ssid_); }

 private:
  String ssid_;
};
#ifdef ESP8266
class ESP8266WiFiMulti : public WiFiMulti {};
#endif

#include "oledsnake/sockets.h"
