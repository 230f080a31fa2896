package io.skewscope.engine.remedy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import java.io.StringReader;
import org.apache.commons.io.IOUtils;

/** Fills the templates of generated code. Nothing is escaped, so each value must already be code or a safe comment. */
public final class Templates {
    private Templates() {}

    /** Fills the resource {@code folder + name + ".mustache"}, which may include others of that folder. */
    public static String fill(String folder, String name, Object model) {
        return Mustache.compiler()
                .escapeHTML(false)
                .withLoader(part -> new StringReader(IOUtils.resourceToString(folder + part + ".mustache", UTF_8)))
                .loadTemplate(name)
                .execute(model);
    }
}
