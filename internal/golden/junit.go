package golden

import (
	"bytes"
	"encoding/xml"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"oledsnake/internal/diag"
	"oledsnake/internal/safefile"
	"oledsnake/internal/script"
)

// JUnitFormat allows a JUnit report to overwrite a JUnit report from any tool.
var JUnitFormat = safefile.Format{Description: "a JUnit report", Matches: isJUnit, Regenerable: true}

func isJUnit(_ string, head []byte) bool {
	decoder := xml.NewDecoder(script.NewUTF8Reader(bytes.NewReader(head)))
	// The element names are ASCII in any declared encoding.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return false
		}
		switch token := token.(type) {
		case xml.StartElement:
			return token.Name.Local == "testsuites" || token.Name.Local == "testsuite"
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				return false
			}
		}
	}
}

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Seconds  float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the report as JUnit XML, with a test case for each source.
func (rep *Report) WriteJUnit(w io.Writer) error {
	// CI services display each case separately, so each case has its own drawings, up to this total.
	remainingDrawings := 10 * maxDrawingCount

	var totalDuration time.Duration
	suite := junitSuite{Name: "oledsnake", Tests: len(rep.results)}
	for _, r := range rep.results {
		c := junitCase{Class: suite.Name, Name: diag.Sanitize(r.label()), Seconds: roundSeconds(r.duration)}
		totalDuration += r.duration
		switch r.severity {
		case diag.SeverityFailure:
			suite.Failures++
			c.Failure = r.newJUnitProblem(&remainingDrawings)
		case diag.SeverityError:
			suite.Errors++
			c.Error = r.newJUnitProblem(&remainingDrawings)
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Seconds = roundSeconds(totalDuration)

	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(junitReport{Suite: suite}); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// roundSeconds converts duration to seconds with three decimals, which encoding/xml prints without an exponent.
func roundSeconds(duration time.Duration) float64 { return math.Round(duration.Seconds()*1000) / 1000 }

func (r *result) newJUnitProblem(remainingDrawings *int) *junitProblem {
	groups := groupChanges(r)
	drawingCount := min(len(groups), maxDrawingCount, *remainingDrawings)
	*remainingDrawings -= drawingCount

	var text strings.Builder
	text.WriteString(r.formatDiagnostics())
	printer := failurePrinter{groups: groups, remainingDrawings: drawingCount}
	printer.printResult(&text, r)
	return &junitProblem{Message: r.primaryMessage(), Text: text.String()}
}

// primaryMessage returns the message of the most severe cause of failure.
func (r *result) primaryMessage() string {
	maxSeverity := r.log.MaxSeverity()
	if maxSeverity < diag.SeverityInvalidFrame {
		return diag.Sanitize(r.failures[0].summary)
	}
	i := slices.IndexFunc(r.log.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == maxSeverity })
	return r.log.Diagnostics[i].Error()
}
