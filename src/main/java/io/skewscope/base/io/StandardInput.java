package io.skewscope.base.io;

import java.io.InputStream;

record StandardInput(InputStream stream) implements Source {

    @Override
    public String name() {
        return "stdin";
    }

    @Override
    public long size() {
        return 0;
    }

    @Override
    public InputStream open() {
        return stream;
    }
}
