#pragma once

#include <curl/curl.h>

namespace mendbench::providers {

/// libcurl, loaded on first use. With the 25 libraries that it needs, linking to it would double the time to start.
struct Curl {
    /// Throws std::runtime_error if libcurl is not installed.
    static void* find(const char* function);

    decltype(&curl_easy_cleanup) easyCleanup = reinterpret_cast<decltype(easyCleanup)>(find("curl_easy_cleanup"));
    decltype(&curl_easy_getinfo) easyGetinfo = reinterpret_cast<decltype(easyGetinfo)>(find("curl_easy_getinfo"));
    decltype(&curl_easy_init) easyInit = reinterpret_cast<decltype(easyInit)>(find("curl_easy_init"));
    decltype(&curl_easy_reset) easyReset = reinterpret_cast<decltype(easyReset)>(find("curl_easy_reset"));
    decltype(&curl_easy_setopt) easySetopt = reinterpret_cast<decltype(easySetopt)>(find("curl_easy_setopt"));
    decltype(&curl_easy_strerror) easyStrerror = reinterpret_cast<decltype(easyStrerror)>(find("curl_easy_strerror"));
    decltype(&curl_getdate) getdate = reinterpret_cast<decltype(getdate)>(find("curl_getdate"));
    decltype(&curl_multi_add_handle) multiAddHandle =
        reinterpret_cast<decltype(multiAddHandle)>(find("curl_multi_add_handle"));
    decltype(&curl_multi_cleanup) multiCleanup = reinterpret_cast<decltype(multiCleanup)>(find("curl_multi_cleanup"));
    decltype(&curl_multi_info_read) multiInfoRead =
        reinterpret_cast<decltype(multiInfoRead)>(find("curl_multi_info_read"));
    decltype(&curl_multi_init) multiInit = reinterpret_cast<decltype(multiInit)>(find("curl_multi_init"));
    decltype(&curl_multi_perform) multiPerform = reinterpret_cast<decltype(multiPerform)>(find("curl_multi_perform"));
    decltype(&curl_multi_poll) multiPoll = reinterpret_cast<decltype(multiPoll)>(find("curl_multi_poll"));
    decltype(&curl_multi_remove_handle) multiRemoveHandle =
        reinterpret_cast<decltype(multiRemoveHandle)>(find("curl_multi_remove_handle"));
    decltype(&curl_multi_wakeup) multiWakeup = reinterpret_cast<decltype(multiWakeup)>(find("curl_multi_wakeup"));
    decltype(&curl_slist_append) slistAppend = reinterpret_cast<decltype(slistAppend)>(find("curl_slist_append"));
    decltype(&curl_slist_free_all) slistFreeAll = reinterpret_cast<decltype(slistFreeAll)>(find("curl_slist_free_all"));
};

const Curl& curl();

} // namespace mendbench::providers
