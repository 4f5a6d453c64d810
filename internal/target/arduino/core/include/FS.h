// LittleFS and SPIFFS, which share one file system that starts as a copy of the project's data directory.
#pragma once

#include "oledsnake/flash.h"

#define FILE_READ "r"
#define FILE_WRITE "w"
#define FILE_APPEND "a"

namespace fs {

enum SeekMode { SeekSet, SeekCur, SeekEnd };

class File : public Stream {
 public:
  File() = default;
  // path is absolute. A flat file system, such as SPIFFS, lists every file under a directory.
  File(const String &path, const char *mode, bool is_flat) {
    using namespace oledsnake;
    uint32_t file_size = stat_file(path);
    if (mode[0] == 'r' ? file_size == kIsMissing : file_size == kIsDirectory) return;
    if (mode[0] == 'w' || file_size == kIsMissing) {
      if (!write_file(path, kTruncate)) return;
      file_size = 0;
    }
    const bool is_directory = file_size == kIsDirectory;
    const bool is_writable = !is_directory && (mode[0] != 'r' || strchr(mode, '+'));
    state_ = std::make_shared<State>(State{path, is_directory, is_flat, is_writable, is_directory ? 0 : file_size});
    if (mode[0] == 'a') state_->position = file_size;
  }

  operator bool() const { return state_ != nullptr; }
  void close() { state_.reset(); }
  const char *path() const { return state_ ? state_->path.c_str() : ""; }
  const char *fullName() const { return path(); }
  const char *name() const { return state_ ? strrchr(path(), '/') + 1 : ""; }
  bool isDirectory() const { return state_ && state_->is_directory; }
  bool isFile() const { return state_ && !state_->is_directory; }
  size_t size() const { return state_ ? state_->size : 0; }
  size_t position() const { return state_ ? state_->position : 0; }
  time_t getLastWrite() const { return 0; }

  bool seek(int32_t offset, SeekMode mode = SeekSet) {
    const int64_t target = offset + int64_t(mode == SeekSet ? 0 : mode == SeekCur ? position() : size());
    if (!state_ || target < 0 || target > int64_t(size())) return false;
    state_->position = target;
    state_->input.clear();
    return true;
  }

  int available() override { return isFile() ? int(size() - position()) : 0; }
  int peek() override { return fill_input() ? state_->input.peek_byte() : -1; }
  int read() override {
    uint8_t value;
    return read(&value, 1) > 0 ? value : -1;
  }
  size_t read(uint8_t *buffer, size_t max_count) {
    size_t count = 0;
    while (count < max_count && fill_input()) {
      const size_t chunk_size = state_->input.read_bytes(buffer + count, max_count - count);
      state_->position += chunk_size;
      count += chunk_size;
    }
    return count;
  }
  size_t readBytes(char *buffer, size_t max_count) override { return read(reinterpret_cast<uint8_t *>(buffer), max_count); }
  using Stream::readBytes;

  size_t write(uint8_t value) override { return write(&value, 1); }
  size_t write(const uint8_t *data, size_t count) override {
    if (!state_ || !state_->is_writable || !oledsnake::write_file(state_->path, oledsnake::kOverwrite, data, count, position())) return 0;
    state_->position += count;
    state_->size = max(state_->size, state_->position);
    state_->input.clear();
    return count;
  }
  OLEDSNAKE_INTEGER_WRITES

  File openNextFile(const char *mode = FILE_READ) {
    const String entry = isDirectory() ? oledsnake::get_directory_entry(state_->path, state_->position++, state_->is_flat) : "";
    return entry.isEmpty() ? File() : File(entry, mode, state_->is_flat);
  }
  void rewindDirectory() { seek(0); }

 private:
  // Copies of a File share their position.
  struct State {
    String path;
    bool is_directory;
    bool is_flat;
    bool is_writable;
    uint32_t size;
    uint32_t position = 0;  // of a directory, the index of the next entry
    oledsnake::ReceiveBuffer input = {};
  };

  // Reads ahead if the input buffer is empty, and returns false at the end of the file.
  bool fill_input() {
    constexpr uint32_t kBlockSize = 4096;
    _timeout = 0;  // no data follows the end of a file
    if (available() <= 0) return false;
    if (state_->input.get_size() == 0) {
      const String block = oledsnake::read_file(state_->path, position(), kBlockSize);
      state_->input.append_bytes(block.c_str(), block.length());
    }
    return state_->input.get_size() > 0;
  }

  std::shared_ptr<State> state_;
};

// The directory iterator of the ESP8266 and Pico cores.
class Dir {
 public:
  Dir() = default;
  Dir(const String &path, bool is_flat) : directory_(path, FILE_READ, is_flat), is_flat_(is_flat) {}

  bool next() { return entry_ = directory_.openNextFile(); }
  String fileName() const { return is_flat_ ? entry_.path() : entry_.name(); }
  size_t fileSize() const { return entry_.size(); }
  bool isFile() const { return entry_.isFile(); }
  bool isDirectory() const { return entry_.isDirectory(); }
  File openFile(const char *mode) const { return File(entry_.path(), mode, is_flat_); }

 private:
  File directory_;
  File entry_;
  bool is_flat_ = false;
};

struct FSInfo {
  size_t totalBytes, usedBytes, blockSize, pageSize, maxOpenFiles, maxPathLength;
};

class FS {
 public:
  explicit FS(bool is_flat) : is_flat_(is_flat) {}

  template <class... Options>
  bool begin(Options...) { return is_mounted_ = true; }
  void end() { is_mounted_ = false; }
  bool format() {
    oledsnake::remove_file("/");
    return true;
  }

  File open(const String &path, const char *mode = FILE_READ, bool = false) {
    return is_mounted_ ? File(make_absolute(path), mode, is_flat_) : File();
  }
  Dir openDir(const String &path) { return is_mounted_ ? Dir(make_absolute(path), is_flat_) : Dir(); }
  bool exists(const String &path) { return open(path); }
  bool remove(const String &path) { return open(path).isFile() && oledsnake::remove_file(make_absolute(path)); }
  bool mkdir(const String &path) { return is_mounted_ && oledsnake::write_file(make_absolute(path), oledsnake::kMakeDirectory); }
  bool rmdir(const String &path) { return open(path).isDirectory() && !openDir(path).next() && oledsnake::remove_file(make_absolute(path)); }
  bool rename(const String &old_path, const String &new_path) {
    if (!open(old_path).isFile()) return false;
    const String content = oledsnake::read_file(make_absolute(old_path));
    return remove(old_path) && oledsnake::write_file(make_absolute(new_path), oledsnake::kTruncate, content.c_str(), content.length());
  }

  size_t totalBytes() { return oledsnake::kFlashSize; }
  size_t usedBytes() {
    size_t total = 0;
    for (Dir directory("/", true); directory.next();) total += directory.fileSize();
    return total;
  }
  bool info(FSInfo &result) {
    result = {totalBytes(), usedBytes(), 4096, 256, 5, 32};
    return is_mounted_;
  }

 private:
  static String make_absolute(const String &path) { return path.startsWith("/") ? path : "/" + path; }

  bool is_flat_;
  bool is_mounted_ = false;
};

}  // namespace fs

using fs::Dir;
using fs::File;
using fs::FS;
using fs::FSInfo;
using fs::SeekCur;
using fs::SeekEnd;
using fs::SeekMode;
using fs::SeekSet;

inline fs::FS LittleFS(false);
inline fs::FS SPIFFS(true);
