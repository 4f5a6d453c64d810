package tui

import (
	"bytes"
	"encoding/base64"
	"fmt"
)

// The commands of kitty's "Terminal graphics protocol".
const (
	// queryKittyGraphics tests support with a 1x1 image, which the terminal neither stores nor displays.
	queryKittyGraphics = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
	kittyGraphicsOK    = "\x1b_Gi=31;OK"

	// showKittyImage transmits and displays (a) a PNG (f) with a fixed image ID (i) and placement ID (p), so that it
	// replaces the previous image. The cursor does not move (C), and replies are suppressed (q).
	showKittyImage   = "a=T,f=100,i=1,p=1,C=1,q=2,"
	deleteKittyImage = "\x1b_Ga=d,d=I,i=1,q=2\x1b\\"

	// maxKittyChunkSize is in bytes of base64.
	maxKittyChunkSize = 4096
)

// writeKittyImage writes the commands that display a PNG file.
func writeKittyImage(out *bytes.Buffer, pngFile []byte) {
	payload := base64.StdEncoding.EncodeToString(pngFile)
	parameters := showKittyImage
	for len(payload) > maxKittyChunkSize {
		fmt.Fprintf(out, "\x1b_G%sm=1;%s\x1b\\", parameters, payload[:maxKittyChunkSize])
		payload = payload[maxKittyChunkSize:]
		parameters = "" // subsequent chunks carry only the continuation flag (m)
	}
	fmt.Fprintf(out, "\x1b_G%sm=0;%s\x1b\\", parameters, payload)
}
