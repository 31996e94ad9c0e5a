#pragma once

#include "store/workspace.h"

#include <QFile>
#include <QLockFile>

namespace mendbench::store {

/// A window's workspace as it last stood, saved or not, so that it comes back after a quit or a crash. Each open window
/// holds one slot; a new window takes the newest slot that is free.
class DraftSlot {
public:
    struct Draft {
        Workspace workspace;
        WorkspaceFile file;
        bool modified = false;
    };

    /// With `forNewWork`, it passes over slots that hold unsaved edits, which then wait for the next plain start.
    explicit DraftSlot(bool forNewWork = false);

    /// A free slot that holds unsaved edits to this workspace's file; null if there is none.
    static std::unique_ptr<DraftSlot> withEditsTo(const QString& file);

    /// One that holds unsaved review decisions, and has just these logs open.
    static std::unique_ptr<DraftSlot> withDecisionsOn(const QStringList& logs);

    /// Nothing if the slot is empty. If it cannot be read, or two starts in a row ended before confirmLoaded(), it is
    /// set aside under another name and this throws.
    std::optional<Draft> load() const;
    /// Says that the program has survived what load() gave.
    void confirmLoaded() const;
    /// Throws std::runtime_error.
    void save(const Draft& draft) const;
    void discard() const { QFile::remove(m_path); }

private:
    explicit DraftSlot(const QString& path);

    QString m_path;
    std::unique_ptr<QLockFile> m_lock;
};

} // namespace mendbench::store
