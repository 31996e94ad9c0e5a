#pragma once

#include <cstdio>

class QProcess;

/// Every call that is particular to an operating system. Only Linux has been tried.
namespace mendbench::system {

bool isTerminal(std::FILE* stream);
/// In milliseconds since 1970. Qt's own goes through local time, which takes far longer than reading a small file.
long long modifiedTime(int descriptor);
/// A loopback port that was free a moment ago, or 0.
int freeLoopbackPort();
/// Makes a process end when this one does, even by a crash. Call it on the main thread, before start().
void tieToThisProcess(QProcess& process);

} // namespace mendbench::system
