//go:build unix

package process

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/mcu"
)

// emptyCircuit has no parts.
type emptyCircuit struct{ mcu.ProcessCircuit }

func (emptyCircuit) RecordSleep() {}

// formatRequest returns a shell command that sends a request header.
func formatRequest(at mcu.Time, opcode Opcode, payloadSize uint32) string {
	header := Request{time: at, opcode: opcode}.encode()
	binary.LittleEndian.PutUint32(header[12:], payloadSize)
	var escaped strings.Builder
	for _, value := range header {
		fmt.Fprintf(&escaped, `\%03o`, value)
	}
	return "printf '" + escaped.String() + "' >&3;"
}

func startClient(t *testing.T, script string, timeout time.Duration) *MCU {
	t.Helper()
	command := NewCommand("", []string{"sh", "-c", script})
	client, err := StartMCU(t.Context(), emptyCircuit{}, MCUOptions{Command: command, Timeout: timeout, Log: NewLog(func() {})})
	require.NoError(t, err)
	t.Cleanup(client.Close)
	return client
}

func TestInvalidRequestIsFatal(t *testing.T) {
	for script, expected := range map[string]string{
		formatRequest(0, 63, 0):                "unknown opcode 63",
		formatRequest(0, opWriteI2C, 0):        "I2C transfer before SelectI2C",
		formatRequest(0, opTransferSPI, 0):     "SPI transfer before SelectSPI",
		formatRequest(0, opWait, 0):            "opcode 1 has an invalid integer payload",
		formatRequest(0, opTransferSPI, 1<<30): "exceeds the maximum",
	} {
		client := startClient(t, script+"read -r _", time.Minute)
		stop := client.Run(mcu.Second)
		assert.Equal(t, mcu.Crashed, stop.Reason)
		assert.Contains(t, stop.Cause, expected)
		assert.Equal(t, stop, client.Run(2*mcu.Second))
	}
}

func TestExitTakesEffectAtTimeOfLastRequest(t *testing.T) {
	client := startClient(t, formatRequest(500, opTick, 0)+"exit 3", time.Minute)
	assert.Equal(t, mcu.Stop{}, client.Run(500))
	assert.Equal(t, "the process ended with exit status 3", client.Run(mcu.Second).Cause)
	assert.Equal(t, mcu.Time(500), client.Now())
}

func TestClientWithAStalledClockTimesOut(t *testing.T) {
	for _, script := range []string{"read -r _", "while :; do " + formatRequest(0, opTick, 0) + " done"} {
		assert.Contains(t, startClient(t, script, 50*time.Millisecond).Run(mcu.Second).Cause, "timed out after 0.05 s")
	}
}
