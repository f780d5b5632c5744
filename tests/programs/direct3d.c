// direct3d 9|11|gdi FRAMES [crash]: a Windows program that shows orange frames, the blue of each a
// little stronger than the last's. It prints the letters that are typed, and where it is clicked.
#ifdef _WIN32
#define COBJMACROS
#define INITGUID
#include <d3d11.h>
#include <d3d9.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kWidth = 320, kHeight = 240 };

static int draw_9(HWND window, int blue) {
  static IDirect3DDevice9* device;
  D3DPRESENT_PARAMETERS wanted = {.SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE};
  if (!device &&
      FAILED(IDirect3D9_CreateDevice(Direct3DCreate9(D3D_SDK_VERSION), 0, D3DDEVTYPE_HAL, window,
                                     D3DCREATE_SOFTWARE_VERTEXPROCESSING, &wanted, &device)))
    return 0;
  IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET, D3DCOLOR_XRGB(255, 128, blue), 1, 0);
  return SUCCEEDED(IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL));
}

static int draw_11(HWND window, int blue) {
  static IDXGISwapChain* chain;
  static ID3D11DeviceContext* context;
  static ID3D11RenderTargetView* target;
  if (!chain) {
    const DXGI_SWAP_CHAIN_DESC wanted = {{kWidth, kHeight, .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
                                         {1},
                                         DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                         1,
                                         window,
                                         TRUE};
    ID3D11Device* device = NULL;
    ID3D11Resource* buffer = NULL;
    if (FAILED(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0,
                                             D3D11_SDK_VERSION, &wanted, &chain, &device, NULL,
                                             &context)))
      return 0;
    IDXGISwapChain_GetBuffer(chain, 0, &IID_ID3D11Resource, (void**)&buffer);
    ID3D11Device_CreateRenderTargetView(device, buffer, NULL, &target);
  }
  ID3D11DeviceContext_ClearRenderTargetView(context, target,
                                            ((float[]){1, 128 / 255.F, blue / 255.F, 1}));
  return SUCCEEDED(IDXGISwapChain_Present(chain, 0, 0));
}

static int draw_gdi(HWND window, int blue) {
  HDC surface = GetDC(window);
  HBRUSH brush = CreateSolidBrush(RGB(255, 128, blue));
  FillRect(surface, &(RECT){0, 0, kWidth, kHeight}, brush);
  DeleteObject(brush);
  return ReleaseDC(window, surface);
}

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  RegisterClassA(&(WNDCLASSA){.lpfnWndProc = DefWindowProcA, .lpszClassName = "game"});
  HWND window = CreateWindowA("game", "Game", WS_POPUP | WS_VISIBLE, 0, 0, kWidth, kHeight, NULL,
                              NULL, NULL, NULL);
  int (*draw)(HWND, int) = strcmp(argv[1], "9") == 0    ? draw_9
                           : strcmp(argv[1], "11") == 0 ? draw_11
                                                        : draw_gdi;
  for (int frame = 0; frame < atoi(argv[2]); ++frame) {
    if (!draw(window, frame % 256)) return 3;
    for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_REMOVE);) {
      if (message.message == WM_CHAR) printf("text %c;", (char)message.wParam);
      if (message.message == WM_LBUTTONDOWN)
        printf("click %d %d;", LOWORD(message.lParam), HIWORD(message.lParam));
      fflush(stdout);
      TranslateMessage(&message);
      DispatchMessageA(&message);
    }
    Sleep(34);
  }
  if (argc > 3) RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
  return 0;
}
#endif
