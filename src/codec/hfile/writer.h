#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/options.h"
#include "codec/hfile/layout.h"

namespace lakelet::hfile {

/// Writes an HFile that HBase's reader and Hudi's own both accept. Holds one block and the index.
class Writer {
 public:
  /// Receives the file's bytes, in order.
  using Sink = std::function<void(std::string_view bytes)>;

  Writer(Sink sink, Compression compression);

  /// Throws Error (kInvalid) unless the key is greater than the one before and fits a cell.
  void Add(std::string_view key, std::string_view value);

  /// Ends the file, with these entries in its file info and these named meta blocks.
  void Finish(Options info, const Options& meta_blocks = {});

 private:
  void FlushBlock();
  /// Returns the block's size in the file.
  uint32_t WriteBlock(std::string_view magic, std::string_view content, int64_t previous = -1);
  void WriteIndexed(std::string& index, std::string_view key, std::string_view magic,
                    std::string_view content, int64_t previous);

  Sink sink_;
  Trailer trailer_;
  uint64_t offset_ = 0;
  std::string block_;
  std::string first_key_;  ///< Of `block_`.
  std::string last_key_;
  std::string index_;
  uint64_t key_bytes_ = 0;
  uint64_t value_bytes_ = 0;
};

}  // namespace lakelet::hfile
