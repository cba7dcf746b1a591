package dev.coppice.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Builds C# console projects outside the checkout, from the NuGet package, as a game would. Each is built once. */
final class CsharpProjects {
    private static final Path SOURCE = Path.of("../protocol/csharp/DotNet~");
    private static final String PROJECT = """
            <Project Sdk="Microsoft.NET.Sdk">
              <PropertyGroup>
                <OutputType>Exe</OutputType>
                <TargetFramework>net10.0</TargetFramework>
                <Nullable>enable</Nullable>
                <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
                <UseAppHost>false</UseAppHost>
              </PropertyGroup>
              <ItemGroup>
                <PackageReference Include="Coppice.Client" Version="1.1.0" />
              </ItemGroup>
            </Project>""";

    private final Path folder;
    private final Path feed;

    CsharpProjects(Path folder) {
        this.folder = folder;
        this.feed = folder.resolve("feed");
    }

    /** The library's example, which plays Highwood. */
    Path example(ProgramRunner programs) throws IOException, InterruptedException {
        Path project = folder.resolve("example");
        if (Files.exists(built(project))) {
            return built(project);
        }
        Files.createDirectories(project);
        try (Stream<Path> files = Files.list(SOURCE.resolve("Example"))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".cs")).toList()) {
                Files.write(project.resolve(file.getFileName()), Files.readAllBytes(file));
            }
        }
        return build(programs, project);
    }

    Path program(ProgramRunner programs, String code) throws IOException, InterruptedException {
        Path project = Files.createTempDirectory(Files.createDirectories(folder), "program");
        Files.writeString(project.resolve("Program.cs"), code);
        return build(programs, project);
    }

    private Path build(ProgramRunner programs, Path project) throws IOException, InterruptedException {
        if (!Files.exists(feed)) {
            requireTheSdk(programs);
            // Its own build folder, since the C# checks may be running.
            dotnet(
                    programs,
                    "pack",
                    SOURCE.resolve("Client"),
                    "-o",
                    feed,
                    "-p:ArtifactsPath=" + folder.resolve("pack"));
        }
        Path file = Files.writeString(project.resolve("Game.csproj"), PROJECT);
        dotnet(programs, "build", file, "--source", feed, "-o", project.resolve("out"));
        return built(project);
    }

    private static Path built(Path project) {
        return project.resolve("out/Game.dll");
    }

    private static void requireTheSdk(ProgramRunner programs) throws InterruptedException {
        try {
            RunningProgram version = programs.start("dotnet --version");
            if (version.process().waitFor() == 0
                    && Files.readString(version.out()).matches("(?s)\\d\\d\\..*")) {
                return;
            }
        } catch (IOException e) {
            // It is not on the PATH.
        }
        ProgramRunner.lacks("The C# client's tests need the .NET SDK 10 or later");
    }

    private void dotnet(ProgramRunner programs, Object... arguments) throws IOException, InterruptedException {
        var builder = new ProcessBuilder("dotnet");
        Stream.of(arguments).map(Object::toString).forEach(builder.command()::add);
        builder.command().addAll(List.of("--disable-build-servers", "-p:RunAnalyzers=false", "-p:NuGetAudit=false"));
        // The user's own cache could hold an earlier build of this version.
        builder.environment().put("NUGET_PACKAGES", folder.resolve("packages").toString());
        builder.environment().put("DOTNET_CLI_TELEMETRY_OPTOUT", "1");
        programs.start(builder).exitsWith(0);
    }
}
