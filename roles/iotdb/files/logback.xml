<configuration>
    <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
        <encoder>
            <pattern>%d ${node} %level %logger{0}: %message%n</pattern>
        </encoder>
    </appender>
    <!-- These warn of what every start brings: no JMX port, and a ConfigNode that is not up yet. -->
    <logger name="org.apache.iotdb.commons.service.StartupChecks" level="ERROR"/>
    <logger name="org.apache.iotdb.db.protocol.client.ConfigNodeClient" level="ERROR"/>
    <logger name="org.apache.iotdb.db.service.DataNode" level="ERROR"/>
    <root level="WARN">
        <appender-ref ref="console"/>
    </root>
</configuration>
