package io.skewscope.key.bytes;

/** Validates UTF-8 without decoding it, since every record is checked. */
public final class Utf8 {
    private Utf8() {}

    public static boolean isValid(byte[] bytes, int from, int to) {
        int at = from;
        while (at <= to - Long.BYTES && (Words.at(bytes, at) & Words.TOP_BITS) == 0) {
            at += Long.BYTES;
        }
        while (at < to) {
            int lead = bytes[at++] & 0xff;
            if (lead < 0x80) {
                continue;
            }
            int more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
            if (lead < 0xc2 || lead > 0xf4 || at + more > to) {
                return false;
            }
            // The second byte's range rules out overlong forms, surrogates, and code points past U+10FFFF.
            int second = bytes[at] & 0xff;
            if (second < (lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80)
                    || second > (lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf)) {
                return false;
            }
            for (int end = at + more; at < end; at++) {
                if ((bytes[at] & 0xc0) != 0x80) {
                    return false;
                }
            }
        }
        return true;
    }
}
