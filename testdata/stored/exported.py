# 10x5, column order (vertical bytes, bit 0 on top, column after column).
# Draw it with oled.write_data(exported_bitmap), in vertical mode (20 01) with a window of that size.
exported_bitmap = bytearray([
    0x1f, 0x05, 0x05, 0x05, 0x02, 0x10, 0x08, 0x04, 0x02, 0x01,
])
