package io.skewscope.job.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --cluster} against a real resource manager, with two nodes of 8 GiB and 8 cores. */
class QueuesClusterIT {
    @TempDir
    Path folder;

    private static MiniYARNCluster started(Map<String, String> properties) throws Exception {
        YarnConfiguration settings = new YarnConfiguration();
        settings.set("yarn.nodemanager.hostname", "localhost");
        settings.set("yarn.nodemanager.disk-health-checker.enable", "false");
        settings.set("yarn.minicluster.yarn.nodemanager.resource.memory-mb", "8192");
        properties.forEach(settings::set);
        MiniYARNCluster yarn = new MiniYARNCluster("queues", 2, 1, 1);
        yarn.init(settings);
        yarn.start();
        assertThat(yarn.waitForNodeManagersToConnect(60_000)).isTrue();
        return yarn;
    }

    private static Run tune(MiniYARNCluster yarn, Object... options) throws Exception {
        String page = "http://" + yarn.getConfig().get(YarnConfiguration.RM_WEBAPP_ADDRESS) + "/cluster/apps/RUNNING";
        return Run.process(Run.jar(
                List.of("-XX:TieredStopAtLevel=1"),
                "tune",
                "--shuffle-bytes",
                "1TB",
                "--format",
                "json",
                "--cluster",
                page,
                options));
    }

    private static int slots(MiniYARNCluster yarn, Object... options) throws Exception {
        return tune(yarn, options).succeeded().json().get("slots").asInt();
    }

    @Test
    void theCapacitySchedulerGivesAQueuesGuaranteedShare() throws Exception {
        String root = "yarn.scheduler.capacity.root.";
        try (MiniYARNCluster yarn = started(Map.of(
                "yarn.scheduler.minimum-allocation-mb",
                "2048",
                root + "queues",
                "etl,default",
                root + "default.capacity",
                "25",
                root + "etl.capacity",
                "75",
                root + "etl.queues",
                "night",
                root + "etl.night.capacity",
                "100"))) {
            // The nodes hold 8 of the smallest container, and the master takes one.
            assertThat(slots(yarn)).isEqualTo(2 - 1);
            assertThat(slots(yarn, "--queue", "night")).isEqualTo(6 - 1);
            assertThat(slots(yarn, "-Dmapreduce.job.queuename=root.etl.night")).isEqualTo(6 - 1);
            assertThat(slots(yarn, "--queue-share", "100%")).isEqualTo(8 - 1);
            assertThat(tune(yarn, "--queue", "etl").err())
                    .contains("no queue \"etl\" that takes jobs", "root.etl.night");
        }
    }

    @Test
    void theFairSchedulerGivesAQueuesSteadyShareUpToItsLimit() throws Exception {
        Path queues = Files.writeString(folder.resolve("fair.xml"), """
                <allocations>
                  <queue name="default"/>
                  <queue name="etl"><weight>2</weight></queue>
                  <queue name="capped"><maxResources>16384 mb, 3 vcores</maxResources></queue>
                </allocations>""");
        try (MiniYARNCluster yarn = started(Map.of(
                YarnConfiguration.RM_SCHEDULER,
                "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler",
                "yarn.scheduler.fair.allocation.file",
                queues.toString()))) {
            // The nodes hold 16 containers of 1 GiB, and the master takes two.
            assertThat(slots(yarn)).isEqualTo(4 - 2);
            assertThat(slots(yarn, "--queue", "etl")).isEqualTo(8 - 2);
            assertThat(slots(yarn, "--queue", "capped")).isEqualTo(3 - 2);
        }
    }
}
