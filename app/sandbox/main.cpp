// mendbench-rules runs business rules for the other programs, so that a rule can exhaust only this process.
// resources/rules/rules.js says what the messages are.

#include "sandbox/matcher.h"
#include "system/files.h"
#include "system/helper_process.h"

#include <QCoreApplication>
#include <QJSEngine>

int main(int argc, char** argv)
{
    using namespace mendbench;
    if (MENDBENCH_SANITIZED == 0)
        system::helper::limitMemory(size_t{1} << 30);
    const QCoreApplication application(argc, argv);
    QJSEngine engine;
    const auto load = [&](const char* path) { return engine.evaluate(system::toQString(system::readTextFile(path))); };
    load(":/rules/patterns.js").call({engine.newQObject(new sandbox::Matcher(engine))});
    const QJSValue answer = load(":/rules/rules.js").call();
    while (const auto request = system::helper::receive()) {
        system::helper::limitTime(1 + static_cast<double>(request->size()) / 1e6);
        const size_t split = request->find('\n');
        const QJSValue lines =
            answer.call({system::toQString(request->substr(0, split)), system::toQString(request->substr(split + 1))});
        system::helper::send(lines.toString().toStdString());
    }
    return 0;
}
