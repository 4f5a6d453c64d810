package network

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var testDate = time.Date(2027, time.March, 14, 9, 26, 53, 500e6, time.UTC)

// newConnectedNetwork returns a network with a route for each prefix, whose body is that prefix.
func newConnectedNetwork(prefixes ...string) *Network {
	var n Network
	n.Connect()
	for _, prefix := range prefixes {
		n.SetRoute(prefix, Response{200, "text/plain", []byte(prefix)})
	}
	return &n
}

func TestLongestPrefixOfNormalizedURLMatches(t *testing.T) {
	n := newConnectedNetwork("http://a.test/", "HTTP://A.test:80/Data", "https://a.test", "http://a.test:8080/", "http://b.test?q=")
	for url, expected := range map[string]string{
		"http://a.test":                  "http://a.test/",
		"http://a.test/data":             "http://a.test/",
		"http://user:key@A.TEST/Data?x#": "HTTP://A.test:80/Data",
		"https://a.test:443/Data":        "https://a.test",
		"http://a.test:8080/Data":        "http://a.test:8080/",
		"http://b.test/?q=1":             "http://b.test?q=",
	} {
		response, err := n.Fetch(url)
		require.NoError(t, err, url)
		assert.Equal(t, expected, string(response.Body), url)
	}
}

func TestMissingRouteOmitsSecrets(t *testing.T) {
	_, err := newConnectedNetwork("http://a.test/").Fetch("https://user:secret@a.test/now?key=secret")
	assert.Equal(t, NoRouteError{"https://a.test/now"}, err)
	assert.ErrorIs(t, err, ErrRefused)
}

func TestRequestsRequireConnectionAndAccessPoint(t *testing.T) {
	n := newConnectedNetwork("http://")
	for _, step := range []struct {
		change   func()
		expected Status
	}{
		{func() { n.SetOn(false) }, NoAccessPoint},
		{func() { n.SetOn(true) }, Connected},
		{n.Disconnect, Idle},
	} {
		step.change()
		assert.Equal(t, step.expected, n.Status())
		_, httpErr := n.Fetch("http://a.test/")
		_, ntpErr := n.ExchangeUDP(ntpPort, make([]byte, ntpPacketSize), testDate)
		assert.Equal(t, step.expected == Connected, httpErr == nil)
		assert.Equal(t, httpErr, ntpErr)
	}
}

func TestTCPRepliesOnlyToHTTP(t *testing.T) {
	const header = "HTTP/1.1 200 OK\r\nDate: Sun, 14 Mar 2027 09:26:53 GMT\r\nContent-Type: text/plain\r\n" +
		"Content-Length: 15\r\nConnection: close\r\n\r\n"
	n := newConnectedNetwork("http://a.test/x")
	for request, expected := range map[string]string{
		"GET /x?city=New York HTTP/1.1\r\nHost: a.test\r\n\r\n": header + "http://a.test/x",
		"POST http://a.test/x HTTP/1.0\n\nbody":                 header + "http://a.test/x",
		"HEAD /x HTTP/1.1\r\n\r\n":                              header,
	} {
		reply, err := n.ExchangeTCP("http://a.test:80", []byte(request), testDate)
		require.NoError(t, err, request)
		assert.Equal(t, expected, string(reply), request)
	}
	_, err := n.ExchangeTCP("http://a.test:1883", []byte("\x10\x0c\x00\x04MQTT"), testDate)
	assert.Equal(t, ErrRefused, err)
}

func TestUDPRepliesOnlyToNTP(t *testing.T) {
	request := append([]byte{0x23}, make([]byte, 39)...)
	request = append(request, "original"...)
	reply, err := newConnectedNetwork().ExchangeUDP(123, request, testDate)
	require.NoError(t, err)
	assert.Equal(t, []byte{0x24, 1}, reply[:2])
	assert.Equal(t, "original", string(reply[24:32]))
	assert.Equal(t, uint64(4014005213)<<32|1<<31, binary.BigEndian.Uint64(reply[40:]))

	_, err = newConnectedNetwork().ExchangeUDP(53, request, testDate)
	assert.Equal(t, ErrRefused, err)
}

func TestLoadResponseDecodesOnlyTextFiles(t *testing.T) {
	const utf16 = "\xff\xfe{\x00}\x00"
	directory := t.TempDir()
	loadFile := func(name string, content []byte) (Response, error) {
		path := filepath.Join(directory, name)
		require.NoError(t, os.WriteFile(path, content, 0o600))
		return LoadResponse(path, 404)
	}
	for name, expected := range map[string]Response{
		"a.JSON": {404, "application/json", []byte("{}")},
		"a.bin":  {404, "application/octet-stream", []byte(utf16)},
	} {
		response, err := loadFile(name, []byte(utf16))
		require.NoError(t, err)
		assert.Equal(t, expected, response)
	}
	_, err := loadFile("large.json", make([]byte, maxBodySize+1))
	require.ErrorContains(t, err, "limit of 1 MiB")
	_, err = LoadResponse(directory, 200)
	require.ErrorContains(t, err, "is a directory")
}

func FuzzExchangeTCP(f *testing.F) {
	f.Add("https://a.test:443", []byte("GET /x?y HTTP/1.1\r\n\r\n"))
	f.Fuzz(func(t *testing.T, origin string, request []byte) {
		reply, err := newConnectedNetwork("https://a.test/").ExchangeTCP(origin, request, testDate)
		if err != nil {
			assert.ErrorIs(t, err, ErrRefused)
		} else {
			assert.Regexp(t, `^HTTP/1.1 200 OK\r\n`, string(reply))
		}
	})
}
