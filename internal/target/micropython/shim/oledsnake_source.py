"""Rewrites a file when it is loaded, where the interpreter has no hook. Line numbers are preserved.

Each `while TEST:` becomes `while HOOK_NAME() or TEST:`, which advances the clock in a loop that
only waits for an interrupt, such as `while True: pass`. Some imports are rewritten too.
"""

import sys

HOOK_NAME = "_oledsnake_loop"

_HOOKED_WHILE = b"while " + HOOK_NAME.encode() + b"() or "
# Built-in modules that no board has. Scripts import them to detect the Unix port.
_UNIX_MODULES = (b"ffi", b"termios")
# A file that has none of these needs no rewriting.
_KEYWORDS = (b"while", b"from sys") + _UNIX_MODULES
_QUOTES = (b'"""', b"'''", b'"', b"'")
# Functions with these decorators are statically typed or are assembly, and are not rewritten.
_NATIVE_DECORATORS = (b"@micropython.viper", b"@micropython.asm_")


def rewrite_source(source: bytes) -> bytes:
    """Returns source rewritten, and without a byte-order mark."""
    if source.startswith(b"\xef\xbb\xbf"):
        source = source[3:]
    if not any(keyword in source for keyword in _KEYWORDS):
        return source
    lines = source.split(b"\n")
    quote = b""  # the delimiter of the unterminated string literal
    native_indent: "int | None" = None  # the indentation of the enclosing native function
    for index, line in enumerate(lines):
        code = line.lstrip()
        if code and not quote and not code.startswith(b"#"):
            indent = len(line) - len(code)
            if any(code.startswith(decorator) for decorator in _NATIVE_DECORATORS):
                native_indent = indent
            elif native_indent is not None and _ends_function(code, indent, native_indent):
                native_indent = None
            if native_indent is None and _is_loop(code):
                lines[index] = line.replace(b"while", _HOOKED_WHILE, 1)
            elif code.startswith(b"import ") or code.startswith(b"from "):
                lines[index] = line[:indent] + _rewrite_import(code)
        quote = _find_open_quote(line, quote)
    return b"\n".join(lines)


def _rewrite_import(code: bytes) -> bytes:
    words = code.split(b"#")[0].split(b";")[0].replace(b",", b" ").split()
    if words == [b"from", b"sys", b"import", b"*"]:  # crashes before 1.28, since sys is a proxy
        names = ", ".join(name for name in dir(sys) if not name.startswith("_"))
        return code.replace(b"*", names.encode(), 1)
    for previous, name in zip(words, words[1:2] if words[0] == b"from" else words[1:]):
        if name in _UNIX_MODULES and previous != b"as":
            return b"raise ImportError(\"no module named '" + name + b"'\"); " + code
    return code


def _ends_function(code: bytes, indent: int, function_indent: int) -> bool:
    return indent <= function_indent and not (code.startswith(b"def") or code.startswith(b")"))


def _is_loop(code: bytes) -> bool:
    # An assignment expression would need parentheses after an `or`.
    return code[:6] in (b"while ", b"while(", b"while\t") and b":=" not in code


def _find_open_quote(line: bytes, quote: bytes) -> bytes:
    """Returns the delimiter that is open after line, given the one that is open before it."""
    if b'"' not in line and b"'" not in line:
        return quote
    offset = 0
    while offset < len(line):
        step = 1
        if line.startswith(b"\\", offset):
            step = 2
        elif quote and line.startswith(quote, offset):
            step = len(quote)
            quote = b""
        elif not quote and line.startswith(b"#", offset):
            break
        elif not quote and line[offset:offset + 1] in _QUOTES:
            quote = [other for other in _QUOTES if line.startswith(other, offset)][0]
            step = len(quote)
        offset += step
    return quote
