// mendbench-rules runs business rules for the other programs, so that a rule can exhaust only this process.
// A message is some requests, each ended by a NUL; resources/rules/rules.js says what one holds.

#include "rules/helper_process.h"
#include "sandbox/matcher.h"
#include "system/files.h"

#include <QCoreApplication>
#include <QJSEngine>

int main(int argc, char** argv)
{
    using namespace mendbench;
#ifndef MENDBENCH_SANITIZED
    rules::helper::limitMemory(size_t{1} << 30);
#endif
    const QCoreApplication application(argc, argv);
    // JSON.parse takes stack for each item of a list, and the usual 4 MB ends before the largest output does.
    qputenv("QV4_JS_MAX_STACK_SIZE", QByteArray::number(256 << 20));
    QJSEngine engine;
    const auto load = [&](const char* path) { return engine.evaluate(system::toQString(system::readTextFile(path))); };
    load(":/rules/patterns.js").call({engine.newQObject(new sandbox::Matcher(engine))});
    const QJSValue answer = load(":/rules/rules.js").call();
    while (const auto message = rules::helper::receive()) {
        QString lines;
        for (std::string_view rest = *message; !rest.empty();) {
            const std::string_view request = rest.substr(0, rest.find('\0'));
            const size_t split = request.find('\n');
            rules::helper::limitTime(1 + static_cast<double>(request.size()) / 1e6);
            lines +=
                answer.call({system::toQString(request.substr(0, split)), system::toQString(request.substr(split + 1))})
                    .toString();
            rest.remove_prefix(std::min(request.size() + 1, rest.size()));
        }
        rules::helper::send(lines.toStdString());
    }
    return 0;
}
