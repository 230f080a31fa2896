package io.skewscope.spark;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * A plan node's methods as Scala 2.12 declares them. Implementing this makes the compiler add them beside those of
 * 2.13, so that one class serves both.
 */
interface Scala212Node {
    Seq<Attribute> output();

    Seq<SparkPlan> children();

    TreeNode<SparkPlan> withNewChildrenInternal(IndexedSeq<SparkPlan> children);
}
