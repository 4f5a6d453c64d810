/* 10x5, adafruit order (rows, high bit first).
 * Draw it with display.drawBitmap(x, y, exported_bitmap, 10, 5, SSD1306_WHITE). */
#ifdef __AVR__
__attribute__((progmem))
#endif
const unsigned char exported_bitmap[10] = {
    0xf0, 0x40, 0x88, 0x80, 0xf1, 0x00, 0x82, 0x00, 0x84, 0x00,
};
