package network

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"oledsnake/internal/lazyregexp"
)

// Response is the reply to an HTTP request.
type Response struct {
	Status      int
	ContentType string
	Body        []byte
}

// NoRouteError is a request whose URL matches no route. It wraps ErrRefused.
type NoRouteError struct {
	// Prefix is the URL without its credentials and query, which often contain secrets.
	Prefix string
}

func (e NoRouteError) Error() string { return "no route matches " + e.Prefix }

func (NoRouteError) Unwrap() error { return ErrRefused }

// urlPattern captures the scheme, the host with its port, and the path with its query.
var urlPattern = lazyregexp.New(`^(?i:(https?))://(?:[^/?#]*@)?([^/?#]*)([^#]*)`)

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// splitURL returns the origin of url, in lower case and without a default port, and the rest of url.
func splitURL(url string) (origin, path string, ok bool) {
	match := urlPattern().FindStringSubmatch(url)
	if match == nil {
		return "", "", false
	}
	scheme := strings.ToLower(match[1])
	path = match[3]
	if strings.HasPrefix(path, "?") {
		path = "/" + path
	}
	return scheme + "://" + strings.TrimSuffix(strings.ToLower(match[2]), defaultPorts[scheme]), path, true
}

// IsValidPrefix reports whether prefix can match a URL.
func IsValidPrefix(prefix string) bool { return urlPattern().MatchString(prefix) }

// SetRoute sets the response to each URL that starts with prefix and with no longer prefix of another route.
func (n *Network) SetRoute(prefix string, response Response) {
	if n.routes == nil {
		n.routes = map[string]Response{}
	}
	origin, path, _ := splitURL(prefix)
	n.routes[origin+path] = response
}

// Fetch returns the response to a request for url, regardless of its method and body.
func (n *Network) Fetch(url string) (Response, error) {
	if n.Status() != Connected {
		return Response{}, ErrUnreachable
	}
	origin, path, ok := splitURL(url)
	if !ok {
		return Response{}, ErrRefused
	}
	url = origin + cmp.Or(path, "/")
	longestPrefix := ""
	for prefix := range n.routes {
		if len(prefix) > len(longestPrefix) && strings.HasPrefix(url, prefix) {
			longestPrefix = prefix
		}
	}
	if longestPrefix == "" {
		prefix, _, _ := strings.Cut(url, "?")
		return Response{}, NoRouteError{prefix}
	}
	return n.routes[longestPrefix], nil
}

// requestLinePattern captures the method and the target of an HTTP request.
var requestLinePattern = lazyregexp.New(`^\s*([A-Z]+) (.*) +HTTP/1\.[01]`)

// ExchangeTCP returns all that the server at origin, such as "https://example.com:443", sends
// in reply to request at the time now. The server then closes the connection.
func (n *Network) ExchangeTCP(origin string, request []byte, now time.Time) ([]byte, error) {
	match := requestLinePattern().FindSubmatch(request)
	if match == nil {
		return nil, ErrRefused
	}
	method, url := string(match[1]), strings.TrimSpace(string(match[2]))
	if !IsValidPrefix(url) {
		url = origin + "/" + strings.TrimPrefix(url, "/")
	}
	response, err := n.Fetch(url)
	if err != nil {
		return nil, err
	}
	reason := "OK"
	if response.Status >= 300 {
		reason = "Error"
	}
	reply := fmt.Appendf(nil, "HTTP/1.1 %d %s\r\nDate: %s GMT\r\nContent-Type: %s\r\nContent-Length: %d\r\nConnection: close\r\n\r\n",
		response.Status, reason, now.UTC().Format("Mon, 02 Jan 2006 15:04:05"), response.ContentType, len(response.Body))
	if method == "HEAD" {
		return reply, nil
	}
	return append(reply, response.Body...), nil
}
