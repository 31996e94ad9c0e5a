#pragma once

#include "repair/strategy.h"
#include "store/workspace.h"
#include "system/files.h"

#include <QTemporaryDir>
#include <QTest>

/// Compares any two kinds of text, and prints both if they differ.
#define COMPARE_TEXT(actual, expected)                                                                                 \
    QCOMPARE(mendbench::testing::asText(actual), mendbench::testing::asText(expected))
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString whole = mendbench::testing::asText(text);                                                        \
        QVERIFY2(whole.contains(mendbench::testing::asText(part)), qPrintable(whole.left(2000)));                      \
    } while (false)

namespace mendbench::testing {

using system::toQString;

template <typename Text>
QString asText(const Text& text)
{
    if constexpr (std::is_convertible_v<Text, std::string_view> && !std::is_same_v<Text, QByteArray>)
        return toQString(text);
    else
        return QString(text);
}

schema::Contract contractOf(const std::string& schemaText);
schema::Contract ticketContract();
/// With the prompt `concise`, whose replies are whole outputs.
repair::Recipe ticketRecipe();
repair::Run runOf(std::string output, repair::Recipe recipe = ticketRecipe());
store::Workspace workspaceWith(std::string output);
std::string ticket(const std::string& category, const std::string& summary = "Export stops at page 3");

QString sourcePath(const QString& relative);
/// Public test data that lies beside the project; empty if it is absent.
QString sharedPath(const QString& relative);

/// A temporary folder that also stands in for the user's home, so that a test touches no real settings or history.
class Sandbox {
public:
    Sandbox();

    QString path(const QString& name = {}) const { return m_folder.filePath(name); }
    /// Returns the path.
    QString write(const QString& name, std::string_view content) const;
    void append(const QString& name, std::string_view content) const;
    /// Every file's bytes, one after another.
    QByteArray everything() const;

private:
    QTemporaryDir m_folder;
};

struct Finished {
    int status;
    QString out;
    QString err;
};
QString cliPath();
Finished runProgram(const QString& program, const QStringList& arguments, std::string_view input = {});
Finished runCli(const QStringList& arguments, std::string_view input = {});

} // namespace mendbench::testing
