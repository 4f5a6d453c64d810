// Displays an LM75's temperature on an SSD1306, with both on I2C. A button from
// pin 4 to ground changes the unit. It needs no library but Wire.
#include <Wire.h>

const byte DISPLAY_ADDRESS = 0x3C;
const byte SENSOR_ADDRESS = 0x48;
const byte BUTTON_PIN = 4;

// Each symbol's seven segments, a to g, from bit 0 up.
const byte DIGITS[] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F};
const byte MINUS = 0x40, DEGREE = 0x63, LETTER_C = 0x39, LETTER_F = 0x71;

struct Box {
  byte x, y, width, height;
};
const Box SEGMENTS[] = {
    {3, 0, 14, 3}, {17, 3, 3, 16}, {17, 22, 3, 16}, {3, 38, 14, 3}, {0, 22, 3, 16}, {0, 3, 3, 16}, {3, 19, 14, 3},
};

byte frame[1024];
bool usesFahrenheit = false;
bool wasDown = false;

void sendBytes(byte control, const byte *bytes, byte count) {
  Wire.beginTransmission(DISPLAY_ADDRESS);
  Wire.write(control);
  Wire.write(bytes, count);
  Wire.endTransmission();
}

void sendFrame() {
  const byte chunkSize = 16;  // Wire sends 32 bytes at most
  for (unsigned i = 0; i < sizeof frame; i += chunkSize) {
    sendBytes(0x40, frame + i, chunkSize);
  }
}

void fillRect(byte left, byte top, byte width, byte height) {
  for (byte y = top; y < top + height; y++) {
    for (byte x = left; x < left + width; x++) {
      frame[y / 8 * 128 + x] |= bit(y % 8);
    }
  }
}

void drawSymbol(byte position, byte segments) {
  for (byte i = 0; i < 7; i++) {
    const Box &box = SEGMENTS[i];
    if (bitRead(segments, i)) {
      fillRect(4 + 25 * position + box.x, 11 + box.y, box.width, box.height);
    }
  }
}

void drawTemperature(int degrees) {
  memset(frame, 0, sizeof frame);
  int position = 2;
  int remaining = abs(degrees);
  do {
    drawSymbol(position--, DIGITS[remaining % 10]);
    remaining /= 10;
  } while (remaining > 0);
  if (degrees < 0 && position >= 0) {
    drawSymbol(position, MINUS);
  }
  drawSymbol(3, DEGREE);
  drawSymbol(4, usesFahrenheit ? LETTER_F : LETTER_C);
}

int readCelsius() {
  Wire.beginTransmission(SENSOR_ADDRESS);
  Wire.write(0);  // the temperature register
  Wire.endTransmission();
  Wire.requestFrom(SENSOR_ADDRESS, byte(1));
  return int8_t(Wire.read());
}

void setup() {
  // Charge pump on, horizontal addressing, upright.
  const byte initCommands[] = {0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8};
  const byte displayOn = 0xAF;
  pinMode(BUTTON_PIN, INPUT_PULLUP);
  Serial.begin(9600);
  while (!Serial) {
  }
  Wire.begin();
  Wire.setClock(400000);
  sendBytes(0x00, initCommands, sizeof initCommands);
  sendFrame();
  sendBytes(0x00, &displayOn, 1);
}

void loop() {
  bool isDown = digitalRead(BUTTON_PIN) == LOW;
  if (isDown && !wasDown) {
    usesFahrenheit = !usesFahrenheit;
  }
  wasDown = isDown;

  int celsius = readCelsius();
  if (Serial.read() == '?') {
    Serial.print(celsius);
    Serial.println(F(" C"));
  }
  drawTemperature(usesFahrenheit ? celsius * 9 / 5 + 32 : celsius);
  sendFrame();
  delay(20);
}
