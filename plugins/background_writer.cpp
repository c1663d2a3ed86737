#include "plugins/background_writer.hpp"

#include <dirent.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <system_error>

namespace lanewise {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

void write_durably(const std::filesystem::path& path, const BackgroundWriter::Stream& content) {
  // "x": a link that someone has put in the draft's place is not followed.
  std::filesystem::remove(path);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wbxe"),
                                                             std::fclose);
  require(file != nullptr);
  content([&](std::string_view bytes) {
    require(std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
  });
  require(std::fflush(file.get()) == 0);
  require(fsync(fileno(file.get())) == 0);
}

// Until then, a loss of power can undo a renaming in it. Not every file system can do this.
void sync_folder(const std::filesystem::path& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(folder.c_str()), closedir);
  const int descriptor = entries ? dirfd(entries.get()) : -1;
  if (descriptor >= 0) fsync(descriptor);
}

}  // namespace

BackgroundWriter::BackgroundWriter(std::function<void(const Diagnostic&)> on_failure)
    : on_failure_(std::move(on_failure)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void BackgroundWriter::write(std::filesystem::path path, Content content) {
  stream(std::move(path), [content = std::move(content)](const Sink& out) { out(content()); });
}

void BackgroundWriter::stream(std::filesystem::path path, Stream content) {
  const std::scoped_lock lock(mutex_);
  const auto waiting = std::ranges::find(jobs_, path, &Job::path);
  if (waiting != jobs_.end()) {
    waiting->content = std::move(content);
  } else {
    jobs_.push_back({std::move(path), std::move(content)});
  }
  changed_.notify_all();
}

void BackgroundWriter::flush() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty() && !is_writing_; });
}

void BackgroundWriter::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
    {
      const Job job = std::move(jobs_.front());
      jobs_.pop_front();
      is_writing_ = true;
      lock.unlock();
      perform(job);
    }
    lock.lock();
    is_writing_ = false;
    changed_.notify_all();
  }
}

void BackgroundWriter::perform(const Job& job) const {
  const std::filesystem::path draft = job.path.string() + ".draft";
  try {
    write_durably(draft, job.content);
    std::filesystem::rename(draft, job.path);
    sync_folder(job.path.parent_path());
  } catch (const std::exception& error) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    on_failure_({"PLG004", fmt::format("cannot write it: {}", error.what()),
                 "check that its folder exists, may be written and has room", job.path.string()});
  }
}

}  // namespace lanewise
