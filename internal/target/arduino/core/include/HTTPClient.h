// HTTP requests, which the scenario's http lines match by URL, regardless of their method, headers and body.
#pragma once

#include "WiFi.h"

#define HTTPC_ERROR_CONNECTION_REFUSED (-1)
#define HTTPC_ERROR_CONNECTION_FAILED (-1)
#define HTTPC_ERROR_CONNECTION_LOST (-5)
#define HTTPC_ERROR_READ_TIMEOUT (-11)

enum t_http_codes {
  HTTP_CODE_OK = 200,
  HTTP_CODE_CREATED = 201,
  HTTP_CODE_ACCEPTED = 202,
  HTTP_CODE_NO_CONTENT = 204,
  HTTP_CODE_MOVED_PERMANENTLY = 301,
  HTTP_CODE_FOUND = 302,
  HTTP_CODE_NOT_MODIFIED = 304,
  HTTP_CODE_BAD_REQUEST = 400,
  HTTP_CODE_UNAUTHORIZED = 401,
  HTTP_CODE_FORBIDDEN = 403,
  HTTP_CODE_NOT_FOUND = 404,
  HTTP_CODE_TOO_MANY_REQUESTS = 429,
  HTTP_CODE_INTERNAL_SERVER_ERROR = 500,
  HTTP_CODE_SERVICE_UNAVAILABLE = 503,
};

enum followRedirects_t { HTTPC_DISABLE_FOLLOW_REDIRECTS, HTTPC_STRICT_FOLLOW_REDIRECTS, HTTPC_FORCE_FOLLOW_REDIRECTS };

class HTTPClient {
 public:
  bool begin(const String &url, const char * = nullptr) { return setURL(url); }
  bool begin(const String &host, uint16_t port, const String &path = "/") {
    return setURL((port == 443 ? "https://" : "http://") + host + ':' + port + path);
  }
  // The body can also be read from client.
  template <class... Address>
  bool begin(WiFiClient &client, const Address &...address) {
    external_client_ = &client;
    return begin(address...);
  }
  bool begin(const String &host, uint16_t port, const String &path, bool is_secure) {
    return setURL((is_secure ? "https://" : "http://") + host + ':' + port + path);
  }
  bool setURL(const String &url) {
    url_ = url;
    return url.startsWith("http");
  }
  void end() {
    getStream().stop();
    external_client_ = nullptr;
  }

  template <class... Body>
  int sendRequest(const char *, const Body &...) {
    using namespace oledsnake;
    constexpr uint32_t kMinStatus = 100;
    spend_time(kMillisecond);
    const Reply reply = exchange_request({Opcode::kFetch, url_.c_str(), url_.length()});
    getStream().set_input(reply.payload, reply.size);
    size_ = reply.result >= kMinStatus ? int(reply.size) : -1;
    return reply.result >= kMinStatus ? int(reply.result) : HTTPC_ERROR_CONNECTION_REFUSED;
  }
  int GET() { return sendRequest("GET"); }
  template <class... Body>
  int POST(const Body &...) { return sendRequest("POST"); }
  template <class... Body>
  int PUT(const Body &...) { return sendRequest("PUT"); }
  template <class... Body>
  int PATCH(const Body &...) { return sendRequest("PATCH"); }

  // A reply has no headers besides its length.
  void collectHeaders(const char *const *, size_t) {}
  bool hasHeader(const String &name) const { return !header(name).isEmpty(); }
  String header(const String &name) const { return size_ >= 0 && name.equalsIgnoreCase("Content-Length") ? String(size_) : String(); }

  int getSize() const { return size_; }
  bool connected() { return getStream().connected(); }
  WiFiClient &getStream() { return external_client_ ? *external_client_ : own_client_; }
  WiFiClient *getStreamPtr() { return &getStream(); }
  String getString() {
    std::vector<uint8_t> body(getStream().available() + 1);
    return String(body.data(), getStream().read(body.data(), body.size()));
  }
  int writeToStream(Stream *output) { return int(output->print(getString())); }
  static String errorToString(int error) { return error == HTTPC_ERROR_CONNECTION_REFUSED ? "connection refused" : ""; }

  OLEDSNAKE_IGNORED_SETTING(addHeader)
  OLEDSNAKE_IGNORED_SETTING(setAuthorization)
  OLEDSNAKE_IGNORED_SETTING(setConnectTimeout)
  OLEDSNAKE_IGNORED_SETTING(setFollowRedirects)
  OLEDSNAKE_IGNORED_SETTING(setInsecure)
  OLEDSNAKE_IGNORED_SETTING(setReuse)
  OLEDSNAKE_IGNORED_SETTING(setTimeout)
  OLEDSNAKE_IGNORED_SETTING(setUserAgent)
  OLEDSNAKE_IGNORED_SETTING(useHTTP10)

 private:
  String url_;
  int size_ = -1;
  WiFiClient own_client_;
  WiFiClient *external_client_ = nullptr;
};
