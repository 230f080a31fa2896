package io.skewscope.base.io;

import java.io.InputStream;
import java.net.URI;
import java.util.Optional;

record StandardInput(InputStream stream) implements Source {
    @Override
    public Object identity() {
        return stream;
    }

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

    @Override
    public Optional<URI> location() {
        return Optional.empty();
    }

    @Override
    public Optional<Source> sibling(String fileName) {
        return Optional.empty();
    }
}
