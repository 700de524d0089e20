extends Node
## Renders a glTF file from its camera and prints the timings as one line of JSON.
## The script ../run passes the options as KEY=VALUE user arguments.

const MSAA_MODES := {1: Viewport.MSAA_DISABLED, 2: Viewport.MSAA_2X, 4: Viewport.MSAA_4X, 8: Viewport.MSAA_8X}
const MAX_ELEMENTS_SETTING := "rendering/limits/cluster_builder/max_clustered_elements"
const PIPELINE_COUNTERS: Array[RenderingServer.RenderingInfo] = [
	RenderingServer.RENDERING_INFO_PIPELINE_COMPILATIONS_MESH,
	RenderingServer.RENDERING_INFO_PIPELINE_COMPILATIONS_SURFACE,
	RenderingServer.RENDERING_INFO_PIPELINE_COMPILATIONS_DRAW,
	RenderingServer.RENDERING_INFO_PIPELINE_COMPILATIONS_SPECIALIZATION,
]
## Godot reads timestamps back a few frames after it records them.
const SETTLE_FRAMES := 3
## With jitter_projection, Godot draws an object until it has been hidden for a cycle of frames.
const OCCLUSION_SETTLE_FRAMES := 12
const ATLAS_TEXELS := 16384

var _options := {}
var _viewport := SubViewport.new()
var _camera: Camera3D
var _lights: Array[Light3D] = []
var _suns: Array[DirectionalLight3D] = []
var _occluder_count := 0


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		var pair := argument.split("=", true, 1)
		_options[pair[0]] = pair[1]

	var started := Time.get_ticks_usec()
	_create_viewport()
	var scene := _load_scene(_options.scene)
	if scene == null or _camera == null:
		_fail("%s is not a glTF file with a camera" % _options.scene)
		return
	_viewport.add_child(scene)
	_camera.make_current()
	if _options.shadows == "on" and not _enable_shadows():
		_fail("the shadow atlas has no room for %d lights" % _lights.size())
		return
	var load_ms := _ms_since(started)

	if int(_options.frames) == 0:
		await _skip_frames(1)
		if _save_picture():
			var seconds := Time.get_unix_time_from_system() - float(_options.started)
			_finish({first_image_ms = roundi(1000 * seconds), peak_rss_mib = _peak_rss_kib() >> 10})
		return

	await _warm_up()
	var warm_up_ms := _ms_since(started) - load_ms

	var pipelines := _pipeline_count()
	var result := _describe()
	result.merge(await _measure(int(_options.frames)))
	result.merge(_statistics())
	result.load_ms = roundi(load_ms)
	result.warm_up_ms = roundi(warm_up_ms)
	result.pipelines_compiled_while_measuring = _pipeline_count() - pipelines

	if _save_picture():
		_finish(result)


func _save_picture() -> bool:
	if _options.png and _viewport.get_texture().get_image().save_png(_options.png) != OK:
		_fail("cannot write %s" % _options.png)
		return false
	return true


func _finish(result: Dictionary) -> void:
	print(JSON.stringify(result, "", false))
	get_tree().quit()


func _fail(message: String) -> void:
	printerr(message)
	get_tree().quit(1)


func _create_viewport() -> void:
	var environment := Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color.BLACK
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	environment.tonemap_mode = Environment.TONE_MAPPER_LINEAR
	environment.glow_enabled = false
	if _options.environment == "studio":
		environment.sky = Sky.new()
		environment.sky.sky_material = ProceduralSkyMaterial.new()
		environment.background_mode = Environment.BG_SKY
		environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
		environment.reflected_light_source = Environment.REFLECTION_SOURCE_SKY

	_viewport.world_3d = World3D.new()
	_viewport.world_3d.environment = environment
	_viewport.size = Vector2i(int(_options.width), int(_options.height))
	_viewport.msaa_3d = MSAA_MODES[int(_options.msaa)]
	_viewport.mesh_lod_threshold = 0.0
	_viewport.positional_shadow_atlas_size = 0
	_viewport.use_occlusion_culling = _options.occlusion == "on"
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(_viewport)
	get_viewport().disable_3d = true
	RenderingServer.viewport_set_measure_render_time(_viewport.get_viewport_rid(), true)


## GLTFDocument.generate_scene() takes time quadratic in the number of siblings, so the
## document only parses the file and the nodes are created here.
func _load_scene(path: String) -> Node3D:
	var state := GLTFState.new()
	if GLTFDocument.new().append_from_file(path, state) != OK:
		return null
	for material in state.get_materials():
		_adapt_material(material)
	for texture in state.get_images():
		_add_mipmaps(texture)

	var sources := state.get_nodes()
	var meshes := state.get_meshes()
	var lights := state.get_lights()
	var nodes: Array[Node3D] = []
	for source in sources:
		var node: Node3D
		if source.mesh >= 0:
			node = MeshInstance3D.new()
			node.mesh = meshes[source.mesh].mesh.get_mesh()
		elif source.light >= 0:
			node = lights[source.light].to_node()
			_adapt_light(node)
		elif source.camera >= 0 and _camera == null:
			_camera = state.get_cameras()[source.camera].to_node()
			node = _camera
		else:
			node = Node3D.new()
		node.transform = source.xform
		var extras: Dictionary = source.get_meta("extras", {})
		if _viewport.use_occlusion_culling and extras.has("occluder"):
			_add_occluder(node, extras.occluder)
		nodes.append(node)

	var scene := Node3D.new()
	for index in nodes.size():
		var parent := sources[index].parent
		(scene if parent < 0 else nodes[parent]).add_child(nodes[index])
	return scene


## Selects glTF's diffuse model and compiles out what the benchmark does not use.
func _adapt_material(material: BaseMaterial3D) -> void:
	material.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT
	material.disable_ambient_light = _options.environment == "none"
	material.disable_receive_shadows = _options.shadows == "off"
	material.disable_fog = true
	if material.albedo_texture:
		material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC


## The editor's importer makes mipmaps. Without them a loaded texture aliases, and samples more slowly.
func _add_mipmaps(texture: ImageTexture) -> void:
	var image := texture.get_image()
	if not image.has_mipmaps():
		image.generate_mipmaps()
		texture.set_image(image)


## The importer keeps range and cone, but leaves a 1/d falloff, and the renderer multiplies energy by pi.
func _adapt_light(light: Light3D) -> void:
	light.light_energy /= PI
	light.set_param(Light3D.PARAM_ATTENUATION, 2.0)
	light.shadow_enabled = false
	if light is DirectionalLight3D:
		light.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
		_suns.append(light)
	else:
		_lights.append(light)


## Gives every light a map. Returns false if the atlas has too few slots.
func _enable_shadows() -> bool:
	for sun in _suns:
		sun.shadow_enabled = true
		sun.directional_shadow_max_distance = _camera.far

	# A spot takes one slot and a point light two.
	var many := _lights.size() > 512
	var slots := 4 * (1024 if many else 256)
	_viewport.positional_shadow_atlas_size = ATLAS_TEXELS
	for quadrant in 4:
		_viewport.set_positional_shadow_atlas_quadrant_subdiv(
			quadrant, Viewport.SHADOW_ATLAS_QUADRANT_SUBDIV_1024 if many else Viewport.SHADOW_ATLAS_QUADRANT_SUBDIV_256)
	for light in _lights:
		light.shadow_enabled = true
		slots -= 1 if light is SpotLight3D else 2
	return slots >= 0


func _add_occluder(building: Node3D, box: Dictionary) -> void:
	var low := Vector3(box["min"][0], box["min"][1], box["min"][2])
	var high := Vector3(box["max"][0], box["max"][1], box["max"][2])
	var shape := BoxOccluder3D.new()
	shape.size = high - low
	var instance := OccluderInstance3D.new()
	instance.occluder = shape
	instance.position = (low + high) / 2
	building.add_child(instance)
	_occluder_count += 1


## Godot draws with slower stand-in pipelines while it compiles the real ones, and builds its
## occluder hierarchy, on other threads. Waits until frames stop starting such work.
func _warm_up() -> void:
	var pipelines := -1
	while pipelines != _pipeline_count():
		pipelines = _pipeline_count()
		await _skip_frames(2)
		_wait_until_idle()
	if _viewport.use_occlusion_culling:
		await _skip_frames(OCCLUSION_SETTLE_FRAMES)
	await _skip_frames(maxi(SETTLE_FRAMES, int(_options.frames) / 4))


func _skip_frames(count: int) -> void:
	for _frame in count:
		await RenderingServer.frame_post_draw


func _wait_until_idle() -> void:
	var ticks := -INF
	while _cpu_ticks() - ticks > 2:
		ticks = _cpu_ticks()
		OS.delay_msec(200)


func _measure(frames: int) -> Dictionary:
	var rid := _viewport.get_viewport_rid()
	var gpu: Array[float] = []
	var cpu: Array[float] = []
	var wall: Array[float] = []
	for _frame in frames:
		var started := Time.get_ticks_usec()
		await RenderingServer.frame_post_draw
		wall.append(_ms_since(started))
		gpu.append(RenderingServer.viewport_get_measured_render_time_gpu(rid))
		cpu.append(RenderingServer.viewport_get_measured_render_time_cpu(rid) + RenderingServer.get_frame_setup_time_cpu())
	return {
		gpu_ms = _quantile(gpu, 0.5),
		cpu_ms = _quantile(cpu, 0.5),
		wall_ms = _quantile(wall, 0.5),
		wall_ms_p10 = _quantile(wall, 0.1),
		wall_ms_p90 = _quantile(wall, 0.9),
	}


func _describe() -> Dictionary:
	return {
		scene = _options.scene.get_file(),
		godot = Engine.get_version_info().string,
		adapter = RenderingServer.get_video_adapter_name(),
		threads = OS.get_processor_count(),
		size = "%dx%d" % [_viewport.size.x, _viewport.size.y],
		msaa = int(_options.msaa),
		occlusion = _options.occlusion,
		shadows = _options.shadows,
		environment = _options.environment,
		settings = _options.settings,
		frames = int(_options.frames),
	}


func _statistics() -> Dictionary:
	var limit := ceili(ProjectSettings.get_setting(MAX_ELEMENTS_SETTING) / 32.0) * 32
	var planes := _camera.get_frustum()
	var in_frustum := _lights.filter(func(light: Light3D) -> bool: return _touches(light, planes))
	var spots := in_frustum.filter(func(light: Light3D) -> bool: return light is SpotLight3D).size()
	var ranges := _lights.map(func(light: Light3D) -> float: return light.get_param(Light3D.PARAM_RANGE))
	return {
		objects_drawn = _render_info(Viewport.RENDER_INFO_OBJECTS_IN_FRAME),
		primitives_drawn = _render_info(Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME),
		draw_calls = _render_info(Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME),
		occluders = _occluder_count,
		lights = _lights.size(),
		max_light_range = snappedf(ranges.max(), 0.0001) if ranges else 0.0,
		lights_in_frustum = in_frustum.size(),
		max_clustered_elements = limit,
		lights_over_limit = maxi(0, spots - limit) + maxi(0, in_frustum.size() - spots - limit),
		peak_rss_mib = _peak_rss_kib() >> 10,
		video_memory_mib = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_VIDEO_MEM_USED) >> 20,
	}


## Tests a light's bounding box against the frustum, as Godot's culling does.
func _touches(light: Light3D, planes: Array[Plane]) -> bool:
	var bounds := light.global_transform * light.get_aabb()
	return planes.all(func(plane: Plane) -> bool: return not plane.is_point_over(bounds.get_support(-plane.normal)))


func _render_info(info: Viewport.RenderInfo) -> int:
	return _viewport.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, info)


func _pipeline_count() -> int:
	var count := 0
	for counter in PIPELINE_COUNTERS:
		count += RenderingServer.get_rendering_info(counter)
	return count


## User and system time of all threads, in hundredths of a second.
func _cpu_ticks() -> float:
	var fields := _read_proc("stat").get_slice(") ", 1).split(" ")
	return float(fields[11]) + float(fields[12])


func _peak_rss_kib() -> int:
	return int(_read_proc("status").get_slice("VmHWM:", 1).get_slice("kB", 0))


func _read_proc(file: String) -> String:
	return FileAccess.open("/proc/self/" + file, FileAccess.READ).get_buffer(8192).get_string_from_ascii()


func _quantile(values: Array[float], fraction: float) -> float:
	values.sort()
	return snappedf(values[roundi(fraction * (values.size() - 1))], 0.001)


func _ms_since(ticks_usec: int) -> float:
	return (Time.get_ticks_usec() - ticks_usec) / 1000.0
