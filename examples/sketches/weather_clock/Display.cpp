#include "Display.h"

#include <Wire.h>

namespace {

const uint8_t kAddress = 0x3C;
const uint8_t kCommandStream = 0x00;
const uint8_t kDataStream = 0x40;

void transmit(uint8_t control, const uint8_t *data, size_t size) {
  Wire.beginTransmission(kAddress);
  Wire.write(control);
  Wire.write(data, size);
  Wire.endTransmission();
}

// Returns the segments of character: bit 0 is the top, bits 1 to 5 continue clockwise, and bit 6 is the middle.
uint8_t findSegments(char character) {
  const char characters[] = "0123456789-CF*";
  const uint8_t segments[] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F, 0x40, 0x39, 0x71, 0x63};
  const char *match = strchr(characters, character);
  return match ? segments[match - characters] : 0;
}

}  // namespace

void Display::begin() {
  Wire.begin();
  Wire.setClock(400000);
  // Charge pump on, horizontal addressing, column and row remap.
  const uint8_t initCommands[] = {0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8};
  transmit(kCommandStream, initCommands, sizeof initCommands);
  update();
  const uint8_t displayOn = 0xAF;
  transmit(kCommandStream, &displayOn, 1);
}

void Display::clear() { memset(buffer, 0, sizeof buffer); }

void Display::update() {
  const size_t kChunkSize = 64;
  for (size_t offset = 0; offset < sizeof buffer; offset += kChunkSize) transmit(kDataStream, buffer + offset, kChunkSize);
}

void Display::fillRect(int x, int y, int width, int height) {
  const int right = min(x + width, kWidth);
  const int bottom = min(y + height, kHeight);
  for (int row = max(y, 0); row < bottom; row++) {
    for (int column = max(x, 0); column < right; column++) buffer[row / 8 * kWidth + column] |= 1 << row % 8;
  }
}

void Display::fillCircle(int centerX, int centerY, int radius) {
  for (int dy = -radius; dy <= radius; dy++) {
    const int dx = sqrt(radius * radius + radius - dy * dy);
    fillRect(centerX - dx, centerY + dy, 2 * dx + 1, 1);
  }
}

void Display::drawSegments(int x, int y, int thickness, const char *text) {
  // The x, y, width and height of each segment, in units of thickness.
  const uint8_t shapes[7][4] = {{0, 0, 5, 1}, {4, 0, 1, 5}, {4, 4, 1, 5}, {0, 8, 5, 1}, {0, 4, 1, 5}, {0, 0, 1, 5}, {0, 4, 5, 1}};
  for (; *text; text++) {
    if (*text == ':') {
      fillRect(x + thickness, y + 2 * thickness, thickness, thickness);
      fillRect(x + thickness, y + 6 * thickness, thickness, thickness);
      x += 4 * thickness;
      continue;
    }
    for (int i = 0; i < 7; i++) {
      const uint8_t *shape = shapes[i];
      if (findSegments(*text) >> i & 1) fillRect(x + shape[0] * thickness, y + shape[1] * thickness, shape[2] * thickness, shape[3] * thickness);
    }
    x += 6 * thickness;
  }
}
