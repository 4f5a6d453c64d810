package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"oledsnake/internal/asset"
	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/export"
)

// addAssetFlags adds the flags that control the decoding of an image or an array.
func addAssetFlags(cmd *cobra.Command, o *asset.Options) {
	flags := cmd.Flags()
	flags.BoolVar(&o.Invert, "invert", false, "Swap an image's lit and dark pixels.")
	flags.BoolVar(&o.Dither, "dither", false, "Dither an image's grey levels.")
	for name, usage := range map[string]string{
		"threshold": "Light an image's pixels of brightness `N` or more, from 0 to 255. The default is 128.",
		"fit":       "Scale an image to fit within `WxH`.",
		"name":      "Read the array, the font or the layout's sprite that has this `NAME`.",
	} {
		flags.Func(name, usage, func(word string) error { return o.Set(name, word) })
	}
	addChoiceFlag(cmd, "in-order", "Read an array in this `ORDER`, overriding the file's annotations.", bitmap.OrderNames, func(i int) {
		o.InOrder = bitmap.Orders[i]
	})

	usage := "Select image `N` of a GIF or an array, numbered from 0, or every image with \"all\"."
	flags.Func("index", usage, func(word string) (err error) {
		o.Index, err = bitmap.ParseIndex(word)
		return err
	})
}

// addOrderFlag adds --order, which sets the byte order of the output.
func addOrderFlag(cmd *cobra.Command, code *export.Code) {
	code.Order = bitmap.SSD1306
	addChoiceFlag(cmd, "order", "Write bytes in this `ORDER`. The default is ssd1306.", bitmap.OrderNames, func(i int) {
		code.Order = bitmap.Orders[i]
	})
}

// getFileStem returns the base name of path without its extension.
func getFileStem(path string) string {
	name := filepath.Base(path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// isTranslationUnit reports whether path is a .c file rather than a header.
func isTranslationUnit(path string) bool { return strings.EqualFold(filepath.Ext(path), ".c") }
