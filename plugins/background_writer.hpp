// Writes files on a thread of its own, so that no sweep waits for a disk.
#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "routing/fabric/diagnostic.hpp"
#include "routing/formats/sink.hpp"

namespace lanewise {

// A reader finds the old file or the new one, whole, even after a crash.
class BackgroundWriter {
 public:
  using Content = std::function<std::string()>;
  using Stream = std::function<void(const Sink&)>;

  // `on_failure` runs on the writer's thread.
  explicit BackgroundWriter(std::function<void(const Diagnostic&)> on_failure);
  BackgroundWriter(const BackgroundWriter&) = delete;
  BackgroundWriter(BackgroundWriter&&) = delete;
  BackgroundWriter& operator=(const BackgroundWriter&) = delete;
  BackgroundWriter& operator=(BackgroundWriter&&) = delete;
  // Finishes all writes.
  ~BackgroundWriter() = default;

  // `content` runs on the writer's thread, so it must own what it reads. It replaces any write to
  // the same path that has not yet begun.
  void write(std::filesystem::path path, Content content);
  void stream(std::filesystem::path path, Stream content);

  // Waits for all writes so far.
  void flush();

 private:
  struct Job {
    std::filesystem::path path;
    Stream content;
  };

  void run(const std::stop_token& stop);
  void perform(const Job& job) const;

  std::function<void(const Diagnostic&)> on_failure_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Job> jobs_;
  bool is_writing_ = false;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace lanewise
