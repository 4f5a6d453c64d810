package network

import (
	"path/filepath"
	"strings"

	"oledsnake/internal/safefile"
	"oledsnake/internal/script"
)

// maxBodySize is the maximum size of a response file, in bytes.
const maxBodySize = 1 << 20

// textContentTypes is fixed, unlike the table of package mime, which depends on the host.
var textContentTypes = map[string]string{
	".json": "application/json",
	".xml":  "application/xml",
	".html": "text/html",
	".csv":  "text/csv",
	".txt":  "text/plain",
}

// LoadResponse returns a response whose body is the file at path. A text file is converted to UTF-8.
func LoadResponse(path string, status int) (Response, error) {
	body, err := safefile.ReadFile(path, maxBodySize)
	contentType, isText := textContentTypes[strings.ToLower(filepath.Ext(path))]
	if err != nil || !isText {
		return Response{status, "application/octet-stream", body}, err
	}
	return Response{status, contentType, script.DecodeUTF8(body)}, nil
}
