package io.skewscope.engine.spark;

import io.skewscope.engine.Engine;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import java.util.List;

/** A remedy for a job of Spark RDDs, as a line of Scala. */
record RddCode(Engine engine) implements RemedyCode {
    @Override
    public List<CodeFile> files(Remedy remedy, Target target) {
        return List.of(CodeFile.of("driver.txt", code(remedy, target) + "\n"));
    }

    private String code(Remedy remedy, Target target) {
        if (remedy instanceof Remedy.Broadcast) {
            return "val small = sc.broadcast(other.collect().groupBy(_._1))\n"
                    + "rdd.flatMap { case (key, value) => small.value.get(key)"
                    + (target.keepsUnmatched()
                            ? ".map(_.toSeq.map(row => Option(row._2))).getOrElse(Seq(None))"
                            : ".toSeq.flatten.map(_._2)")
                    + ".map(found => (key, (value, found))) }";
        } else if (remedy instanceof Remedy.DropNulls) {
            return "rdd.filter(_._1 != null) // on both sides, before the join";
        } else if (remedy instanceof Remedy.Combine) {
            return "rdd.reduceByKey(yourFunction, " + target.reducers() + ") // in place of groupByKey";
        } else if (remedy instanceof Remedy.SetCount) {
            return engine.countInCode(target.reducers());
        }
        throw remedy.unwritten("RDDs");
    }
}
