package golden

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"oledsnake/internal/safefile"
)

//go:embed report.html
var reportTemplate string

// HTMLFormat allows an HTML report to overwrite only an HTML report of oledsnake.
var HTMLFormat = safefile.Format{
	Description: "an HTML report of oledsnake",
	Matches: func(_ string, head []byte) bool {
		return bytes.Contains(head, []byte(`<meta name="generator" content="oledsnake">`))
	},
	Regenerable: true,
}

// WriteHTML writes the report as one self-contained page. It requires Options.KeepFrames.
func (rep *Report) WriteHTML(w io.Writer) error {
	// The template is parsed here, so that it adds nothing to the start-up time of other commands.
	parsed, err := template.New("report").Parse(reportTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(w, rep.buildPage())
}

// DataURL encodes the figure as a PNG data URL.
func (f figure) DataURL() (template.URL, error) {
	var encoded bytes.Buffer
	err := f.encode(&encoded)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())), err
}
