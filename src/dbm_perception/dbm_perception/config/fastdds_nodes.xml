<?xml version="1.0" encoding="UTF-8"?>
<!--
  For DBM's own nodes. A process that opens another's shared-memory port may sleep for a third of that port's
  health-check timeout, and sends nothing meanwhile. At the default of 1 s, a classifier's restart pauses driver_state.
-->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>prompt_shared_memory</transport_id>
        <type>SHM</type>
        <healthy_check_timeout_ms>240</healthy_check_timeout_ms>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="nodes" is_default_profile="true">
      <rtps>
        <userTransports>
          <transport_id>prompt_shared_memory</transport_id>
        </userTransports>
        <builtin>
          <discovery_config>
            <!-- A respawned node may find the other only by its next announcement, by default every 3 s. -->
            <leaseAnnouncement>
              <sec>0</sec>
              <nanosec>500000000</nanosec>
            </leaseAnnouncement>
          </discovery_config>
        </builtin>
      </rtps>
    </participant>
  </profiles>
</dds>
