/* A menu for an Arduino Uno, with an SSD1306 on I2C and three buttons from pins 2, 3 and 4 to ground.
 *
 *     oledsnake run menu.scenario
 */
#include <avr/eeprom.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <util/delay.h>

#include "font.h"

enum { UP = _BV(PD2), DOWN = _BV(PD3), OK = _BV(PD4), BUTTONS = UP | DOWN | OK };
enum { DISPLAY_ADDRESS = 0x3C, COMMANDS = 0x00, DATA = 0x40, WIDTH = 128 };
enum { GLYPH_WIDTH = 6, MARGIN = 4, COLUMN_COUNT = 20, PAGES_PER_ROW = 2 };
enum item { COUNT, INVERT, SAVE, ITEM_COUNT };

static uint8_t EEMEM saved_count;
static uint8_t count;
static bool is_inverted;
static uint8_t selected_item;

static void i2c_execute(uint8_t command) {
    TWCR = _BV(TWINT) | _BV(TWEN) | command;
    loop_until_bit_is_set(TWCR, TWINT);
}

static void i2c_write(uint8_t value) {
    TWDR = value;
    i2c_execute(0);
}

static void begin_write(uint8_t control_byte) {
    i2c_execute(_BV(TWSTA));
    i2c_write(DISPLAY_ADDRESS << 1);
    i2c_write(control_byte);
}

static void end_write(void) {
    TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWSTO);
    loop_until_bit_is_clear(TWCR, TWSTO);
}

static void send_command(uint8_t command) {
    begin_write(COMMANDS);
    i2c_write(command);
    end_write();
}

static void print_text(const char *text) {
    for (; *text != '\0'; text++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = *text;
    }
}

/* Returns one column of a character, with its top in bit 0. The font is in flash. */
static uint16_t get_glyph_column(char character, uint8_t x) {
    for (uint8_t i = 0; i < FONT_6X12_COUNT; i++) {
        if (pgm_read_dword(&font_6x12_glyphs[i].code_point) == (uint8_t)character) {
            const uint8_t *column = font_6x12_bitmaps + pgm_read_dword(&font_6x12_glyphs[i].offset) + x;
            return pgm_read_byte(column) | pgm_read_byte(column + GLYPH_WIDTH) << 8;
        }
    }
    return 0;
}

/* Sends the next 16 rows of pixels, with a label on the left and a value on the right. */
static void draw_row(const char *label, const char *value, uint16_t background) {
    char text[COLUMN_COUNT] = {0};
    memcpy(text, label, strlen(label));
    memcpy(text + COLUMN_COUNT - strlen(value), value, strlen(value));

    uint16_t columns[WIDTH] = {0};
    for (uint8_t x = 0; x < COLUMN_COUNT * GLYPH_WIDTH; x++) {
        columns[MARGIN + x] = get_glyph_column(text[x / GLYPH_WIDTH], x % GLYPH_WIDTH) << 1;
    }
    begin_write(DATA);
    for (uint8_t page = 0; page < PAGES_PER_ROW; page++) {
        for (uint8_t x = 0; x < WIDTH; x++) {
            i2c_write((columns[x] ^ background) >> (8 * page));
        }
    }
    end_write();
}

static uint16_t get_background(enum item item) { return item == selected_item ? 0xFFFF : 0; }

static void draw_menu(void) {
    const uint16_t underline = 0x2000;
    char number[4];
    draw_row("Settings", "", underline);
    draw_row("Count", utoa(count, number, 10), get_background(COUNT));
    draw_row("Invert", is_inverted ? "on" : "off", get_background(INVERT));
    draw_row("Save", "", get_background(SAVE));
}

static void activate_item(void) {
    switch (selected_item) {
    case COUNT:
        count++;
        break;
    case INVERT:
        is_inverted = !is_inverted;
        send_command(is_inverted ? 0xA7 : 0xA6);
        break;
    default:
        eeprom_update_byte(&saved_count, ~count);
        print_text("saved\n");
    }
}

static void init_hardware(void) {
    static const uint8_t commands[] = {
        0x8D, 0x14, /* charge pump on */
        0x20, 0x00, /* horizontal addressing */
        0xA1, 0xC8, /* upright */
    };
    PORTD = BUTTONS; /* pull-ups */
    TWBR = 12;       /* 400 kHz */
    UBRR0 = 103;     /* 9600 baud */
    UCSR0B = _BV(TXEN0);
    count = ~eeprom_read_byte(&saved_count); /* inverted, so that an erased EEPROM gives 0 */
    for (size_t i = 0; i < sizeof commands; i++) {
        send_command(commands[i]);
    }
    draw_menu();
    send_command(0xAF); /* display on, now that RAM is initialized */
}

int main(void) {
    init_hardware();
    uint8_t previous_down = 0;
    for (;;) {
        _delay_ms(10); /* debounce interval */
        uint8_t down = ~PIND & BUTTONS;
        uint8_t pressed = down & ~previous_down;
        previous_down = down;
        if (pressed & UP) {
            selected_item = (selected_item + ITEM_COUNT - 1) % ITEM_COUNT;
        }
        if (pressed & DOWN) {
            selected_item = (selected_item + 1) % ITEM_COUNT;
        }
        if (pressed & OK) {
            activate_item();
        }
        if (pressed) {
            draw_menu();
        }
    }
}
